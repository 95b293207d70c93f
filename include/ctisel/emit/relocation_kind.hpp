// Tells which of a target's relocation types a `relocation` needs. As a linker does, it goes by the
// instruction's bytes. So the encoder records nothing for it, and code from a restricted or an
// extended target suits the same table.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/emit/relocation.hpp>
#include <ctisel/model/register_set.hpp>
#include <ctisel/support/containers.hpp>
#include <span>

namespace ctisel::inline v1::detail {

/// The bits of an instruction that no operand changes.
struct fixed_bits {
    static constexpr std::size_t most_bytes = 16;

    std::uint8_t length = 0; ///< Zero for a form, or where the operands decide the layout.
    std::uint8_t mask[most_bytes]{};
    std::uint8_t bits[most_bytes]{};

    constexpr bool matches(std::span<const std::byte> instruction) const {
        if (instruction.size() != length) return false;
        for (std::size_t i = 0; i < length; ++i)
            if ((static_cast<std::uint8_t>(instruction[i]) & mask[i]) != bits[i]) return false;
        return true;
    }

    friend constexpr bool operator==(const fixed_bits&, const fixed_bits&) = default;
};

/// What a unit's value counts from.
enum class relocation_origin : std::uint8_t { zero, here, next_instruction, paired };

enum class relocation_role : std::uint8_t { call, address, slot_load };

/// One unit with a symbol, in one encoding.
struct relocation_kind {
    decltype(relocation::patch) patch = nullptr;
    std::uint64_t formula = 0; ///< Its `formula_of`.
    std::uint32_t type = 0;    ///< Zero if an earlier unit's type covers this one.
    relocation_role role{};
    relocation_origin origin{};
    std::uint8_t slot_load = absent; ///< The position of the kind that it can be turned into.
    std::uint8_t offset = 0;         ///< Within the instruction, if that has a fixed length.
    fixed_bits instruction{};
};

/// A hash of what a patch makes of some arbitrary addresses. Equal fields may have several patch
/// functions, so their addresses would not do.
constexpr std::uint64_t formula_of(decltype(relocation::patch) patch, std::uint32_t unit_bytes) {
    std::uint64_t hash = unit_bytes;
    for (std::uint64_t trial = 1; trial <= 4; ++trial) {
        const auto address = [&](unsigned which) {
            return static_cast<std::int64_t>(mix(trial, which));
        };
        std::uint64_t unit = 0;
        patch(unit, {address(0), address(1), address(2)});
        hash = mix(hash, unit);
    }
    return hash;
}

constexpr bool lies_within(const relocation& reference, std::size_t code_bytes) {
    return reference.patch != nullptr && reference.size <= sizeof(std::uint64_t) &&
           reference.instruction_start <= reference.offset &&
           std::uint64_t{reference.offset} + reference.size <= reference.instruction_end &&
           reference.instruction_end <= code_bytes;
}

/// Null if there is none. A kind with fixed bits goes before one without.
constexpr const relocation_kind* find_kind(std::span<const relocation_kind> kinds,
                                           const relocation& reference,
                                           std::span<const std::byte> code) {
    if (!lies_within(reference, code.size())) return nullptr;
    const std::uint32_t start = reference.instruction_start;
    const std::uint64_t formula = formula_of(reference.patch, reference.size);
    const relocation_kind* found = nullptr;
    for (const relocation_kind& each : kinds) {
        if (each.formula != formula || each.role == relocation_role::slot_load) continue;
        if (each.instruction.length == 0) found = &each;
        if (each.offset == reference.offset - start &&
            each.instruction.matches(code.subspan(start, reference.instruction_end - start)))
            return &each;
    }
    return found;
}

/// Makes the instruction load a pointer, and the reference one to where that pointer is.
constexpr void turn_into_load(const relocation_kind& load, relocation& reference,
                              std::span<std::byte> code) {
    const fixed_bits& wanted = load.instruction;
    for (std::size_t i = 0; i < wanted.length; ++i) {
        std::byte& each = code[reference.instruction_start + i];
        each = (each & ~std::byte{wanted.mask[i]}) | std::byte{wanted.bits[i]};
    }
    reference.patch = load.patch;
    reference.addend = 0;
}

} // namespace ctisel::inline v1::detail
