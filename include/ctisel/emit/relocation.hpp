// References to symbols in encoded code, and how to fill them in.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace ctisel::inline v1::detail {

/// The addresses that a unit's fields may be computed from.
struct relocation_addresses {
    std::int64_t symbol = 0;
    std::int64_t here = 0;
    std::int64_t next_instruction = 0;
};

} // namespace ctisel::inline v1::detail

namespace ctisel::inline v1 {

/// One unit of an encoding whose fields depend on a symbol. They are zero until it is applied.
struct relocation {
    std::uint32_t symbol = 0; ///< The operand's `id`.
    std::int64_t addend = 0;  ///< The operand's `value`, plus any immediate that is added to it.
    /// These three count from the start of the code.
    std::uint32_t offset = 0;
    std::uint32_t instruction_start = 0;
    std::uint32_t instruction_end = 0;
    std::uint32_t size = 0; ///< Of the unit, in bytes.
    /// Replaces those fields in the unit. False if a value does not fit.
    bool (*patch)(std::uint64_t& unit, const detail::relocation_addresses& addresses) = nullptr;
};

/// Fills in one reference. `code` starts with what `encode` wrote, and will run at `code_address`.
/// False, and no change, if the symbol is out of reach or the unit lies outside `code`. A
/// relocation can be applied again, with other addresses.
[[nodiscard]] constexpr bool apply_relocation(const relocation& reference,
                                              std::span<std::byte> code, std::uint64_t code_address,
                                              std::uint64_t symbol_address) {
    if (reference.patch == nullptr || reference.offset > code.size() ||
        reference.size > code.size() - reference.offset)
        return false;
    const std::span<std::byte> bytes = code.subspan(reference.offset, reference.size);
    std::uint64_t unit = 0;
    for (std::size_t i = 0; i < bytes.size(); ++i)
        unit |= static_cast<std::uint64_t>(bytes[i]) << (8 * i);
    const detail::relocation_addresses addresses{
        static_cast<std::int64_t>(symbol_address + static_cast<std::uint64_t>(reference.addend)),
        static_cast<std::int64_t>(code_address + reference.instruction_start),
        static_cast<std::int64_t>(code_address + reference.instruction_end)};
    if (!reference.patch(unit, addresses)) return false;
    for (std::size_t i = 0; i < bytes.size(); ++i)
        bytes[i] = static_cast<std::byte>(unit >> (8 * i));
    return true;
}

} // namespace ctisel::inline v1
