// Splits what a convention says into claims, each of which becomes one verification condition, as a
// rule does. A recipe gives a claim for each run of offsets or sizes that it serves, for each
// promise about upper bits that it must keep, and for each register that it both names and can be
// given as an argument. A pair of opposites gives a claim for each direction.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <ctisel/check/convention/convention.hpp>
#include <ctisel/model/convention_demands.hpp>
#include <ctisel/semantics/target_facts.hpp>
#include <ctisel/support/text_buffer.hpp>
#include <initializer_list>

namespace ctisel::inline v1::detail::semantics {

enum class claim_kind : std::uint8_t {
    unreadable,      ///< The convention has a mistake of form, so nothing in it can be checked.
    recipe_effect,   ///< A recipe does what its word says, and nothing else.
    recipe_operands, ///< What can be known without meanings is right in a recipe that lacks them.
    opposites,       ///< `other` can replace `one`, and then decides the other way.
    inverted_branch, ///< The branch `one` decides the other way if its condition does.
};

/// A narrow value, and what its class promises above it.
struct promise {
    unsigned bits = 0;
    upper_bits upper = upper_bits::unspecified;
};

struct convention_claim {
    claim_kind kind = claim_kind::unreadable;
    const convention_model* convention = nullptr;
    const term* syntax = &no_term; ///< The recipe, or else the convention.
    text name{};
    location where{};
    unsigned alternative = 0; ///< It counts the claims of one name.

    std::size_t recipe = 0; ///< Its position in the convention.
    guard_set amounts = accepting(0, 0);
    promise moved{};
    register_unit arguments[2]{absent, absent}; ///< `absent` is a register that it does not name.

    const instruction_model* one = &no_instruction;   ///< For a recipe, the one that it replaces.
    const instruction_model* other = &no_instruction; ///< For a recipe, the form that has the slot.
    std::size_t operand = not_found;                  ///< Of `one`: the condition, or that form.

    constexpr finding blame(tag mistake, text a = {}, text b = {}) const {
        return {mistake, name, where, {a, b}};
    }
};

constexpr bool has_operand(const instruction_model& instruction, word kind) {
    for (std::size_t i = 0; i < instruction.operands.size; ++i)
        if (instruction.operands.items[i]->kind == kind) return true;
    return false;
}

/// Calls `visit(claim)` for each claim, which has no name yet.
template <class Visit>
class claim_finder {
public:
    constexpr claim_finder(const target_facts& facts, const convention_model& model, Visit visit)
        : facts_(facts), target_(facts.target), model_(model), demands_{facts.target, model},
          visit_(visit) {}

    constexpr void run() {
        const convention_claim whole{
            claim_kind::unreadable, &model_, model_.syntax, {}, model_.where};
        if (model_.problem) return visit_(whole);
        for (std::size_t i = 0; i < model_.recipes.size; ++i) {
            convention_claim claim = whole;
            claim.recipe = i;
            claim.syntax = model_.recipe_terms[i];
            split_by_amount(claim);
        }
        for (const opposite_branches& pair : model_.opposites) add_opposites(whole, pair);
        add_inverted_branches(whole);
    }

private:
    constexpr void split_by_amount(convention_claim claim) {
        const recipe& used = model_.recipes[claim.recipe];
        if (takes_list(used.kind)) claim.amounts = demands_.amounts_for(used);
        if (!takes_size(used.kind) && !takes_offset(used.kind)) return split_by_meaning(claim);
        demands_.for_each_run(
            used, demands_.amounts_for(used),
            [&](const guard_set& run, std::size_t taken) {
                claim.amounts = run;
                if (taken == claim.recipe) split_by_meaning(claim);
            },
            claim.recipe);
    }

    constexpr void split_by_meaning(convention_claim claim) {
        // No meaning can say what happens to each register of a list.
        bool lacks_meaning = takes_list(model_.recipes[claim.recipe].kind);
        register_set named;
        for_each_emit_of(
            target_, *claim.syntax, [&](const instruction_model& emitted, const term& emit) {
                lacks_meaning |= !emitted.has_meaning && emitted.pattern->kind != word::pattern;
                const state_use use = state_use_of(target_, emitted);
                const state_set touched = use.reads | use.writes();
                named |= register_set{touched.low, touched.high};
                for (const term* given : emit.children)
                    if (given->kind == word::reg) named |= target_.registers.units_of(given->name);
            });
        claim.kind = claim_kind::recipe_operands;
        if (lacks_meaning) visit_(claim);
        claim.kind = claim_kind::recipe_effect;
        if (lacks_meaning) return visit_(claim);

        const recipe& used = model_.recipes[claim.recipe];
        const register_set shared = named & demands_.arguments_of(used);
        split_by_value(claim);
        for (std::size_t which = 0; which < (used.kind == recipe_kind::copy ? 2 : 1); ++which) {
            for (const register_unit unit : shared) {
                convention_claim aliased = claim;
                aliased.arguments[which] = unit;
                split_by_value(aliased);
            }
        }
    }

    constexpr void split_by_value(convention_claim claim) {
        const recipe& used = model_.recipes[claim.recipe];
        if (used.kind == recipe_kind::reach_slot) return split_by_form(claim);
        visit_(claim);
        const std::uint8_t own = used.register_class;
        if (own == absent || demands_.traits(own).bits >= facts_.whole_bits[own]) return;
        // The bits above the class are not moved, so the recipe has to make them again.
        keyed_list<bool, 2 * max_types> seen{};
        for (std::size_t id = 0; id < target_.catalog.classes.size; ++id) {
            for (const held_type& held : target_.catalog.classes[id]->holds) {
                if (held.upper == upper_bits::unspecified || demands_.traits(id).units.empty() ||
                    (id != own && demands_.move_class(id) != own))
                    continue;
                claim.moved = {held.type->bits, held.upper};
                const std::size_t count = seen.size;
                if (seen.add(mix(held.type->bits, static_cast<unsigned>(held.upper)), true) ==
                    count)
                    visit_(claim);
            }
        }
    }

    /// The replaced instruction has its slot as an operand, or in any form that has one.
    constexpr void split_by_form(convention_claim claim) {
        claim.one = &demands_.instruction_of(model_.recipes[claim.recipe].replaced);
        if (has_operand(*claim.one, word::slot)) return visit_(claim);
        for (claim.operand = 0; claim.operand < claim.one->operands.size; ++claim.operand) {
            for (const instruction_model* form : target_.members.forms) {
                claim.other = form;
                if (form->produces->name == claim.one->operands[claim.operand]->value_class->name &&
                    has_operand(*form, word::slot))
                    visit_(claim);
            }
        }
    }

    constexpr const instruction_model* side_of(const opposite_branches& pair,
                                               std::uint16_t number) const {
        return pair.are_forms ? target_.members.forms[number]
                              : &demands_.instruction_of(opcode{number});
    }

    constexpr void add_opposites(convention_claim claim, const opposite_branches& pair) {
        claim.kind = claim_kind::opposites;
        for (const bool turned : {false, true}) {
            claim.one = side_of(pair, turned ? pair.other : pair.one);
            claim.other = side_of(pair, turned ? pair.one : pair.other);
            visit_(claim);
        }
    }

    constexpr bool has_opposite_forms(const operand_model& operand) const {
        for (const opposite_branches& pair : model_.opposites)
            if (pair.are_forms &&
                side_of(pair, pair.one)->produces->name == operand.value_class->name)
                return true;
        return false;
    }

    /// The allocator exchanges opposite forms in any branch that has no opposite of its own.
    constexpr void add_inverted_branches(convention_claim claim) {
        if (model_.opposites.size == 0) return;
        claim.kind = claim_kind::inverted_branch;
        for (const instruction_model* branch : target_.members.instructions) {
            if (!has_operand(*branch, word::label)) continue;
            bool has_own = false;
            for (const opposite_branches& pair : model_.opposites)
                has_own |= side_of(pair, pair.one)->name == branch->name ||
                           side_of(pair, pair.other)->name == branch->name;
            claim.one = claim.other = branch;
            for (claim.operand = 0; !has_own && claim.operand < branch->operands.size;
                 ++claim.operand)
                if (has_opposite_forms(*branch->operands[claim.operand])) visit_(claim);
        }
    }

    const target_facts& facts_;
    const target_model& target_;
    const convention_model& model_;
    convention_demands demands_;
    Visit visit_;
};

using claim_name = text_buffer<96>;

/// Such as "to_spill<GPR>" or "opposites<BEQ, BNE>".
constexpr claim_name name_of(const convention_claim& claim) {
    claim_name name;
    if (claim.kind == claim_kind::unreadable) {
        name << claim.convention->name;
    } else if (claim.kind == claim_kind::opposites) {
        name << "opposites<" << claim.one->name << ", " << claim.other->name << ">";
    } else if (claim.kind == claim_kind::inverted_branch) {
        name << "opposites in " << claim.one->name;
    } else {
        name << describe(claim.convention->recipes[claim.recipe].kind);
        const text subject = conventions::subject_of(*claim.convention, claim.recipe);
        if (!subject.empty()) name << "<" << subject << ">";
    }
    return name;
}

template <class Target, class Visit>
constexpr std::size_t find_claims(Visit visit) {
    std::size_t count = 0;
    if constexpr (has_convention<Target>) {
        const auto counting = [&](const convention_claim& claim) { visit(count++, claim); };
        claim_finder(facts_of<Target>, convention_model_of<Target>, counting).run();
    }
    return count;
}

template <class Target>
inline constexpr std::size_t claim_count =
    find_claims<Target>([](std::size_t, const convention_claim&) {});

template <class Target>
inline constexpr auto unnamed_claims_of = [] {
    std::array<convention_claim, claim_count<Target>> claims{};
    find_claims<Target>(
        [&](std::size_t position, const convention_claim& claim) { claims[position] = claim; });
    return claims;
}();

template <class Target>
inline constexpr auto claim_names_of = [] {
    std::array<claim_name, claim_count<Target>> names{};
    for (std::size_t i = 0; i < names.size(); ++i) names[i] = name_of(unnamed_claims_of<Target>[i]);
    return names;
}();

/// The claims of the target's own convention. There are none if it has no convention.
template <class Target>
inline constexpr auto claims_of = [] {
    auto claims = unnamed_claims_of<Target>;
    keyed_list<unsigned, claim_count<Target> + 1> counts{};
    for (std::size_t i = 0; i < claims.size(); ++i) {
        claims[i].name = make_text(claim_names_of<Target>[i].view());
        claims[i].alternative = counts[counts.add(claims[i].name.hash, 0)]++;
    }
    return claims;
}();

} // namespace ctisel::inline v1::detail::semantics
