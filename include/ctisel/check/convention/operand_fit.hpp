// A recipe chooses its instructions' registers itself, so no allocator sees to their classes, ties
// and fixed registers. This finds an operand that is given what it cannot take.
#pragma once

#include <cstddef>
#include <ctisel/model/convention_demands.hpp>

namespace ctisel::inline v1::detail::conventions {

struct misfit {
    const instruction_model* instruction = &no_instruction;
    text operand{};              ///< It is empty if everything fits.
    register_unit unit = absent; ///< A register that it cannot take, where that is the trouble.
};

constexpr bool is_register_argument(recipe_kind kind, std::int64_t number) {
    if (takes_list(kind)) return false;
    return number == 0 ? is_for_a_class(kind) || kind == recipe_kind::reach_slot
                       : kind == recipe_kind::copy;
}

class misfit_finder {
public:
    /// `further` are registers that the recipe may be given besides the allocatable ones.
    constexpr misfit_finder(const convention_demands& demands, std::size_t position,
                            register_set further = {})
        : demands_(demands), target_(demands.target), position_(position),
          recipe_(demands.model.recipes[position]),
          arguments_(demands.arguments_of(recipe_) | further) {}

    constexpr misfit run() {
        for_each_emit_of(target_, *demands_.model.recipe_terms[position_],
                         [&](const instruction_model& emitted, const term& emit) {
                             for (std::size_t i = 0;
                                  i < emitted.operands.size && found_.operand.empty(); ++i)
                                 if (!fits(emitted, emit, i))
                                     found_ = {&emitted, emitted.operands[i]->name, refused_};
                         });
        return found_;
    }

private:
    constexpr bool fits(const instruction_model& emitted, const term& emit, std::size_t position) {
        const operand_model& wanted = *emitted.operands.items[position];
        const term& given = *emit.children.items[position + 1];
        if (wanted.is_nonterminal())
            return given.children[0]->instruction->produces->name == wanted.value_class->name;
        if (!wanted.is_register()) return true;
        if (!takes_register(wanted, given)) return false;
        if (!wanted.tied_to.empty())
            return is_same(given, *emit.children[emitted.find_operand(wanted.tied_to) + 1]);
        for (std::size_t i = emitted.output_count;
             wanted.early_clobber && i < emitted.operands.size; ++i)
            if (emitted.operands[i]->is_register() && is_same(given, *emit.children[i + 1]))
                return false;
        return true;
    }

    constexpr bool takes_register(const operand_model& wanted, const term& given) {
        const register_class_traits& taken =
            demands_.traits(target_.catalog.number_of(*wanted.value_class));
        register_set units = arguments_;
        if (given.kind == word::reg) {
            units = register_set::of(target_.registers.named(given.name).unit);
        } else if (!is_register_argument(recipe_.kind, given.value)) {
            return false;
        } else if (!units.empty() &&
                   taken.span > demands_.traits(demands_.argument_class(recipe_)).span) {
            return false;
        }
        units -= wanted.fixed.empty()
                     ? taken.units
                     : register_set::of(target_.registers.named(wanted.fixed).unit);
        if (!units.empty()) refused_ = units.first();
        return units.empty();
    }

    constexpr bool is_same(const term& one, const term& other) const {
        if (one.kind != other.kind) return false;
        if (one.kind == word::arg) return one.value == other.value;
        return target_.registers.named(one.name).unit == target_.registers.named(other.name).unit;
    }

    const convention_demands& demands_;
    const target_model& target_;
    std::size_t position_;
    const recipe& recipe_;
    register_set arguments_;
    register_unit refused_ = absent;
    misfit found_;
};

/// The reserved registers that a move may be given, since an IR can name them.
constexpr register_set reserved_for(const convention_demands& demands, const recipe& move) {
    if (!is_move(move.kind)) return {};
    register_set units;
    for (std::size_t id = 0; id != demands.target.catalog.classes.size; ++id)
        if (!(demands.traits(id).units & demands.traits(move.register_class).units).empty())
            units |= demands.traits(id).units;
    if (move.only_class != absent) units &= demands.traits(move.only_class).units;
    return units & demands.target.registers.reserved;
}

/// Whether no recipe can ever give an instruction a register that it does not take. That is more
/// than `verify` asks, which leaves out reserved registers and can be waived.
constexpr bool do_recipes_fit(const convention_demands& demands) {
    for (std::size_t i = 0; i != demands.model.recipes.size; ++i) {
        const register_set reserved = reserved_for(demands, demands.model.recipes[i]);
        if (!misfit_finder(demands, i, reserved).run().operand.empty()) return false;
    }
    return true;
}

} // namespace ctisel::inline v1::detail::conventions
