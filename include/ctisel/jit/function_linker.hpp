// Fills in one function's references, wherever its symbols are.
//
// A symbol that is out of reach gets a veneer just after the function: the target's jump stub, and
// then the symbol's address. A call goes to the stub. An instruction that computes the address is
// turned into one that loads it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/compile/compiled.hpp>
#include <ctisel/emit/object_format.hpp>
#include <ctisel/object/byte_cursor.hpp>
#include <span>

namespace ctisel::inline v1::detail {

constexpr std::size_t veneer_bytes(const object_format& format) {
    return format.jump_stub.size() + sizeof(void*);
}

inline void write_veneer(std::byte* to, const object_format& format, std::uintptr_t address) {
    for (const std::uint8_t each : format.jump_stub) *to++ = std::byte{each};
    __builtin_memcpy(to, &address, sizeof(address));
}

/// The part of a `compile_error` that linking sets, which is small enough for a register.
struct link_outcome {
    link_error error{};
    std::uint32_t symbol = no_symbol;

    explicit operator bool() const { return error == link_error::none; }
};

struct symbol_place {
    link_error error{};
    const void* address = nullptr;
    const void* entry = nullptr; ///< Where a call goes. It differs if the address is a stub's.
};

class function_linker {
public:
    /// `room` starts with a copy of the code, and will run at `address`.
    function_linker(const object_format& format, const compiled& function,
                    std::span<std::byte> room, const std::byte* address)
        : format_(format), function_(function), room_(room),
          address_(reinterpret_cast<std::uintptr_t>(address)), size_(function.code.size()) {}

    /// With the veneers. If it is more than the room, the function must be linked again in more.
    std::size_t size() const { return size_; }

    /// `place_of(symbol)` gives a `symbol_place`.
    link_outcome link(const auto& place_of) {
        // An instruction's units must all go the same way.
        for (std::span<const relocation> rest = function_.relocations; !rest.empty();) {
            const relocation& first = rest[0];
            std::size_t count = 1;
            while (count < rest.size() && rest[count].symbol == first.symbol &&
                   rest[count].instruction_start == first.instruction_start)
                ++count;
            const symbol_place place = place_of(first.symbol);
            if (place.error != link_error::none) return {place.error, first.symbol};
            if (!link_instruction(rest.first(count), place))
                return {link_error::out_of_reach, first.symbol};
            rest = rest.subspan(count);
        }
        return {};
    }

private:
    const relocation_kind* kind_of(const relocation& reference) const {
        return find_kind(format_.relocation_kinds, reference, function_.code);
    }
    static bool is_call(const relocation_kind* kind) {
        return kind != nullptr && kind->role == relocation_role::call;
    }

    bool link_instruction(std::span<const relocation> units, const symbol_place& place) {
        const bool skips_stub = place.entry != place.address && is_call(kind_of(units[0]));
        const auto wanted =
            reinterpret_cast<std::uintptr_t>(skips_stub ? place.entry : place.address);
        bool reaches = true;
        for (const relocation& each : units) reaches = reaches && apply(each, wanted);
        if (reaches) return true;

        const std::size_t veneer =
            veneer_for(wanted + static_cast<std::uintptr_t>(units[0].addend));
        for (relocation each : units) {
            const relocation_kind* const kind = kind_of(each);
            std::size_t offset = veneer;
            if (is_call(kind) && !format_.jump_stub.empty()) {
                each.addend = 0;
            } else if (kind != nullptr && kind->slot_load != absent) {
                turn_into_load(format_.relocation_kinds[kind->slot_load], each, room_);
                offset += format_.jump_stub.size();
            } else {
                return false;
            }
            if (!apply(each, address_ + offset)) return false;
        }
        return true;
    }

    [[gnu::noinline]] bool apply(const relocation& reference, std::uintptr_t to) const {
        return apply_relocation(reference, room_, address_, to);
    }

    /// Returns its offset.
    std::size_t veneer_for(std::uintptr_t wanted) {
        known_veneer& known = recent_[mix(0, wanted) % std::size(recent_)];
        if (known.offset == 0 || known.address != wanted) {
            known = {wanted, round_up(size_, sizeof(void*))};
            size_ = known.offset + veneer_bytes(format_);
            if (size_ <= room_.size()) write_veneer(&room_[known.offset], format_, wanted);
        }
        return known.offset;
    }

    struct known_veneer {
        std::uintptr_t address;
        std::size_t offset;
    };

    const object_format& format_;
    const compiled& function_;
    std::span<std::byte> room_;
    std::uintptr_t address_;
    std::size_t size_;
    known_veneer recent_[32]{}; ///< A collision only costs a second veneer.
};

} // namespace ctisel::inline v1::detail
