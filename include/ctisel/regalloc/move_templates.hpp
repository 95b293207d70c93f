// Ready-made instructions for copies, spills and reloads, which are a quarter of all that an
// allocator writes. Most recipes for them are one instruction that takes each argument once.
#pragma once

#include <array>
#include <cstdint>
#include <ctisel/model/convention_tables.hpp>

namespace ctisel::inline v1::detail::regalloc {

struct move_template {
    static constexpr std::size_t most_operands = 4;

    std::array<operand, most_operands> operands{};
    std::uint32_t limit = 0; ///< It serves the offsets below this. Zero if there is no template.
    opcode code{};
    std::uint8_t operand_count = 0;
    std::uint8_t first = absent; ///< The positions of the two arguments.
    std::uint8_t second = absent;
};

constexpr move_template template_for(const recipe& it) {
    using source = recipe_operand::source;
    if (it.lowest != 0 || it.only_class != absent || it.steps.size() != 1 ||
        it.steps[0].operands.size() > move_template::most_operands)
        return {};
    const operand_kind second_kind =
        it.kind == recipe_kind::copy ? operand_kind::physical_register : operand_kind::immediate;
    move_template made{.limit = it.highest, .code = it.steps[0].code};
    for (const recipe_operand& each : it.steps[0].operands) {
        if (each.number == source::computed) return {};
        if (each.number != source::shape) {
            const bool is_first = each.number == source::first_argument;
            std::uint8_t& position = is_first ? made.first : made.second;
            const operand_kind kind =
                each.kind == operand_kind::frame_slot ? operand_kind::immediate : each.kind;
            if (position != absent ||
                kind != (is_first ? operand_kind::physical_register : second_kind))
                return {};
            position = made.operand_count;
        }
        made.operands[made.operand_count++] = each.filled_in(0, 0);
    }
    return made.first != absent && made.second != absent ? made : move_template{};
}

/// By class, and then by kind. Only the first recipe of each can have one.
template <class Machine>
inline constexpr auto move_templates = [] {
    std::array<std::array<move_template, 3>, Machine::tables.classes.size()> all{};
    for (std::size_t at = Machine::convention.recipes.size(); at-- > 0;) {
        const recipe& each = Machine::convention.recipes[at];
        if (each.kind <= recipe_kind::reload)
            all[each.register_class][static_cast<unsigned>(each.kind)] = template_for(each);
    }
    return all;
}();

} // namespace ctisel::inline v1::detail::regalloc
