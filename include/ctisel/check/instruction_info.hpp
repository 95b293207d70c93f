// What users can ask about a target's instructions.
#pragma once

#include <cstddef>
#include <ctisel/check/verify.hpp>
#include <ctisel/model/machine_tables.hpp>
#include <ctisel/model/numbers.hpp>
#include <span>
#include <string_view>

namespace ctisel::inline v1 {

struct instruction_info : instruction_traits {
    std::string_view name;
    ctisel::opcode opcode{};
    location where{};
    flag_origin flags_from{};
    std::string_view flags_source; ///< The rule that flags were inferred from; else `name`.
    unsigned bytes = 0;
    unsigned cycles = 0;
    std::span<const operand_constraint> operands;
    implicit_operands implicit;
};

namespace detail {

template <class Target>
constexpr machine_tables checked_tables() {
    if constexpr (!verdict<Target, essential_stages>::diagnose()) {
        return machine_data<Target>::tables;
    } else {
        return {};
    }
}

} // namespace detail

/// Ties, early clobbers, fixed registers, implicit operands and flags, for anyone's allocator.
template <class Target>
inline constexpr machine_tables tables = detail::checked_tables<Target>();

/// Describes one of the target's own instructions; not a generic one.
template <class Target>
constexpr instruction_info info_of(opcode code) {
    if constexpr (detail::verdict<Target, detail::essential_stages>::diagnose()) {
        return {};
    } else {
        const std::size_t number = static_cast<std::size_t>(code) - generic_opcode_count;
        const detail::instruction_model& model = *detail::opcodes_of<Target>[number];
        const detail::instruction_flags& flags = detail::flags_of<Target>.instructions[number];
        const instruction_traits& traits = tables<Target>[code];
        return {traits,
                model.name.view(),
                code,
                model.where,
                flags.origin,
                flags.source->name.view(),
                static_cast<unsigned>(model.cost.bytes),
                static_cast<unsigned>(model.cost.cycles),
                tables<Target>.operands(traits),
                tables<Target>.implicit_of(traits)};
    }
}

/// `ctisel::info<tiny, LW>.may_load`
template <class Target, class Instruction>
inline constexpr instruction_info info = info_of<Target>(opcode_of<Target, Instruction>);

} // namespace ctisel::inline v1
