// A target's facts for linking, as plain data: see `ctisel::object_format_of`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/emit/relocation_kind.hpp>
#include <ctisel/model/features.hpp>
#include <ctisel/model/register_set.hpp>
#include <span>
#include <string_view>

namespace ctisel::inline v1 {

namespace detail {

inline constexpr std::uint16_t no_dwarf_number = UINT16_MAX;

/// What unwind tables say of a target's registers and calls.
struct unwind_facts {
    std::span<const std::uint16_t> numbers{}; ///< By register unit. Empty if there are no tables.
    std::uint16_t stack_pointer = 0;
    std::uint8_t return_address_column = 0;
    std::uint32_t return_address_bytes = 0;
};

struct extra_section {
    std::string_view name{};
    std::uint32_t type = 0;
    std::string_view contents{};
};

/// A feature that is chosen at run time, with those that it implies.
struct named_feature {
    std::string_view name{};
    feature_set features{};
};

} // namespace detail

struct object_format {
    std::uint16_t elf_machine = 0;
    std::uint8_t pointer_bytes = 0; ///< It is 4 for ELF32, and 8 for ELF64.
    std::byte padding{};
    std::uint32_t elf_flags = 0;
    std::uint32_t code_alignment = 1;
    std::uint32_t first_routine = UINT32_MAX; ///< A client's own symbols must be lower.
    /// Code that is compiled with these features can be linked with data at any distance.
    feature_set far_data{};

    std::uint8_t function_address_bits = 0; ///< They are set in the address of every function.

    // These may change in any release.
    bool has_implicit_addends = false;
    detail::extra_section extra_section{};
    std::uint32_t pointer_relocation = 0;
    std::uint32_t offset_relocation = 0;
    std::span<const detail::relocation_kind> relocation_kinds{};
    detail::unwind_facts unwind{};
    std::span<const std::string_view> routine_names{};
    std::span<const std::uint8_t> jump_stub{};
    std::span<const detail::named_feature> optional_features{};

    /// Empty unless the symbol is a library routine that the target's rules call.
    constexpr std::string_view routine_name(std::uint32_t symbol) const {
        return symbol >= first_routine && symbol - first_routine < routine_names.size()
                   ? routine_names[symbol - first_routine]
                   : std::string_view();
    }
};

} // namespace ctisel::inline v1
