// The state that both encoders read and write while they encode one instruction.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/code/code_view.hpp>
#include <ctisel/emit/encoded.hpp>
#include <ctisel/emit/relocation.hpp>
#include <span>
#include <utility>

namespace ctisel::inline v1::detail {

inline constexpr std::uint32_t no_address = UINT32_MAX;

/// An instruction whose bytes depend on addresses within the code.
struct fixup {
    std::uint32_t instruction;
    std::uint32_t first_start; ///< These two are from the first pass, before any branch grew.
    std::uint32_t first_size;
    std::uint32_t start;
    std::uint32_t size;
    std::uint32_t code_size; ///< Its size without its table of labels.
    std::uint8_t alternative;
    std::uint8_t last_alternative;
};

/// Bytes and relocations that find no room are still counted, so that the caller learns how much is
/// needed.
struct encoding_state {
    struct mark {
        std::size_t size;
        std::size_t relocation_count;
    };

    std::span<std::byte> code;
    std::size_t size = 0;
    std::span<relocation> relocations;
    std::size_t relocation_count = 0;
    std::span<const std::uint32_t> label_addresses;

    std::span<const operand> operands;
    fixup current_fixup{};
    std::size_t table_size = 0;
    std::uint32_t table_label = 0;
    std::uint32_t table_entry = 0; ///< That label's offset within the table.
    encode_error error = encode_error::none;
    bool fits = true;
    bool uses_addresses = false;

    constexpr bool fail(encode_error reason) {
        error = reason;
        return false;
    }
    constexpr void require(bool condition) {
        if (!condition) [[unlikely]]
            fits = false;
    }

    constexpr mark position() const { return {size, relocation_count}; }
    constexpr void go_back(mark to) {
        size = to.size;
        relocation_count = to.relocation_count;
        fits = true;
    }

    template <std::size_t Size>
    constexpr void put(std::uint64_t bits) {
        const std::size_t at = size;
        if (at + Size <= code.size()) [[likely]]
            store(code.data() + at, bits, std::make_index_sequence<Size>());
        size = at + Size;
    }

    constexpr void put(std::uint64_t bits, std::size_t count) {
        for (; count != 0; --count, bits >>= 8U) put<1>(bits);
    }

    constexpr void add_relocation(const operand& symbol, std::uint32_t unit_size,
                                  decltype(relocation::patch) patch) {
        if (relocation_count < relocations.size())
            relocations[relocation_count] = {
                symbol.id, symbol.value, static_cast<std::uint32_t>(size), 0, 0, unit_size, patch};
        ++relocation_count;
    }

    constexpr std::int64_t address_within(std::uint32_t offset) {
        uses_addresses = true;
        return std::int64_t{current_fixup.start} + offset;
    }

    constexpr std::int64_t address_of_label(std::uint32_t label) {
        uses_addresses = true;
        if (label < label_addresses.size() && label_addresses[label] != no_address)
            return label_addresses[label];
        fail(encode_error::unknown_label);
        return 0;
    }

    /// Calls `write_entry()` for each label among the operands from position `first` on.
    constexpr void write_label_table(std::size_t first, auto write_entry) {
        const std::size_t start = size;
        for (const operand& each : operands.subspan(first)) {
            if (each.kind != operand_kind::label) continue;
            table_label = each.id;
            table_entry = static_cast<std::uint32_t>(size - start);
            write_entry();
        }
        table_size = size - start;
    }

private:
    template <std::size_t... Byte>
    static constexpr void store(std::byte* to, std::uint64_t bits, std::index_sequence<Byte...>) {
        ((to[Byte] = static_cast<std::byte>(bits >> (8 * Byte))), ...);
    }
};

using instruction_writer = void (*)(encoding_state&);

} // namespace ctisel::inline v1::detail
