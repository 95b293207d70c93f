// Writes the little-endian numbers of ELF and DWARF.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <type_traits>

namespace ctisel::inline v1::detail {

/// The alignment is a power of two.
template <class Number>
constexpr Number round_up(Number value, std::type_identity_t<Number> alignment) {
    return (value + alignment - 1) & ~(alignment - 1);
}

/// What finds no room is still counted, so a cursor without any room measures.
struct byte_cursor {
    std::span<std::byte> room{};
    std::size_t size = 0;

    /// It may change the rest of the room too, up to eight bytes from where it starts.
    constexpr void put(std::uint64_t value, std::size_t count = 1) {
        if (!std::is_constant_evaluated() && std::endian::native == std::endian::little &&
            size + 8 <= room.size()) {
            __builtin_memcpy(room.data() + size, &value, 8);
        } else {
            put_at(size, value, count);
        }
        size += count;
    }

    constexpr void put_at(std::size_t at, std::uint64_t value, std::size_t count) const {
        for (; count != 0 && at < room.size(); --count, ++at, value >>= 8U)
            room[at] = static_cast<std::byte>(value);
    }

    constexpr void put_uleb128(std::uint64_t value) {
        for (; value >= 0x80; value >>= 7U) put((value & 0x7fU) | 0x80U);
        put(value);
    }

    /// With a NUL after it.
    constexpr void put_string(std::string_view characters) {
        for (const char each : characters) put(static_cast<unsigned char>(each));
        put(0);
    }

    /// Pads with zeros.
    [[gnu::always_inline]] constexpr void align(std::size_t alignment) {
        while ((size & (alignment - 1)) != 0) put(0);
    }
};

} // namespace ctisel::inline v1::detail
