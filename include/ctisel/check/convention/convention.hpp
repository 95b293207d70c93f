// What `verify` checks in a target's convention, from edition 2 on.
#pragma once

#include <cstddef>
#include <ctisel/check/convention/completeness.hpp>
#include <ctisel/check/convention/operand_fit.hpp>
#include <ctisel/check/syntax.hpp>
#include <ctisel/model/convention_demands.hpp>
#include <ctisel/model/findings.hpp>

namespace ctisel::inline v1::detail {

namespace conventions {

/// The class or the instruction that a recipe is for. It is empty for the other kinds.
constexpr text subject_of(const convention_model& model, std::size_t position) {
    const recipe_kind kind = model.recipes[position].kind;
    const bool has_one = is_for_a_class(kind) || replaces_instruction(kind);
    return has_one ? model.recipe_terms[position]->children[0]->name : text{};
}

/// A convention's grammar takes any word, and lowering passes over those that it has no use for.
constexpr void check_words(reporter& out, const convention_model& model) {
    const auto refuse = [&](const term& part, const text& place) {
        out.report(*model.syntax, model.blame(tag::misplaced_attribute, describe(part), place));
    };
    for_each_attribute(*model.syntax, [&](const term& part) {
        const bool is_part = part.kind == word::convention &&
                             !is_convention_word(part, convention_word::whole) &&
                             !is_convention_word(part, convention_word::only_for);
        if (!is_part && part.kind != word::waive && part.kind != word::name)
            refuse(part, text_of<"a convention">);
    });
    for (std::size_t i = 0; i < model.recipes.size; ++i) {
        const recipe_kind kind = model.recipes[i].kind;
        bool takes_subject = !subject_of(model, i).empty();
        bool takes_filter = kind == recipe_kind::spill || kind == recipe_kind::reload;
        bool takes_range = takes_size(kind) || takes_offset(kind) ||
                           (takes_list(kind) && kind != recipe_kind::push_list);
        for_each_attribute(*model.recipe_terms[i], [&](const term& part) {
            if (takes_subject) {
                takes_subject = false;
            } else if (part.kind == word::range && takes_range) {
                takes_range = false;
            } else if (is_convention_word(part, convention_word::only_for) && takes_filter) {
                takes_filter = false;
            } else if (part.kind != word::emit && part.kind != word::waive &&
                       (part.kind != word::clobbers || !is_move(kind))) {
                refuse(part, make_text(describe(kind)));
            }
        });
    }
}

/// Each listed register is in its class, and none has two roles that exclude each other.
constexpr void check_roles(reporter& out, const convention_demands& demands) {
    const convention_model& model = demands.model;
    const register_set stack = demands.only(model.settings.stack_pointer);
    const register_set link = demands.only(model.settings.link_register);
    register_set saved;
    for (std::size_t i = model.first_saved; i < model.sequences.size; ++i)
        saved |= demands.saved_from(i);
    for (std::size_t i = 0; i < model.sequences.size; ++i) {
        const std::size_t id = model.sequences[i].register_class;
        const register_set listed = demands.listed_in(i);
        for (const register_unit unit : listed - demands.traits(id).units)
            out.report(*model.syntax,
                       model.blame(tag::unknown_register, demands.register_name(unit),
                                   demands.class_name(id)));
        if (i >= model.first_saved) continue;
        const bool is_result = i >= model.first_result;
        for (const register_unit unit : listed&(is_result ? stack | saved : stack | link))
            out.report(*model.syntax,
                       model.blame(tag::register_conflict,
                                   is_result ? text_of<"results_in"> : text_of<"arguments_in">,
                                   stack.contains(unit)  ? text_of<"stack_pointer">
                                   : link.contains(unit) ? text_of<"link_register">
                                                         : text_of<"callee_saved">,
                                   demands.register_name(unit)));
    }
}

/// The frame pointer's class saves the link register too.
constexpr void check_frame_pointer(reporter& out, const convention_demands& demands) {
    const convention_model& model = demands.model;
    const convention_tables& roles = model.settings;
    if (roles.frame_pointer == absent) return;
    const register_set record =
        demands.only(roles.frame_pointer) | demands.only(roles.link_register);
    for (const register_unit unit : record - demands.traits(roles.frame_pointer_class).units)
        out.report(*model.syntax, model.blame(tag::unknown_register, demands.register_name(unit),
                                              demands.class_name(roles.frame_pointer_class)));
    if (roles.frame_pointer == roles.stack_pointer || roles.frame_pointer == roles.link_register)
        out.report(*model.syntax, model.blame(tag::register_conflict, text_of<"frame_pointer">,
                                              roles.frame_pointer == roles.stack_pointer
                                                  ? text_of<"stack_pointer">
                                                  : text_of<"link_register">,
                                              demands.register_name(roles.frame_pointer)));
}

constexpr void check_recipe(reporter& out, const convention_demands& demands, std::size_t position,
                            register_set scratch) {
    const convention_model& model = demands.model;
    const auto report = [&](const finding& mistake) {
        if (!waives_on(*model.recipe_terms[position], mistake.tag))
            out.report(*model.syntax, mistake);
    };
    if (const misfit found = misfit_finder(demands, position).run(); !found.operand.empty())
        report(model
                   .blame(tag::recipe_register, found.operand, found.instruction->name,
                          found.unit == absent ? text{} : demands.register_name(found.unit))
                   .with(found.instruction->where));
    if (const register_set lost = demands.overwritten_by(position, scratch); !lost.empty())
        report(model.blame(tag::recipe_scratch, make_text(describe(model.recipes[position].kind)),
                           subject_of(model, position), demands.register_name(lost.first())));
}

constexpr finding_list check_form(const convention_demands& demands) {
    reporter out{demands.target};
    out.report_unwaivable(demands.model.first_mistake());
    if (out.found.size != 0) return out.found;
    check_words(out, demands.model);
    check_roles(out, demands);
    check_frame_pointer(out, demands);
    const register_set scratch = demands.scratch();
    for (std::size_t i = 0; i < demands.model.recipes.size; ++i)
        check_recipe(out, demands, i, scratch);
    return out.found;
}

constexpr finding_list check_completeness(const convention_demands& demands,
                                          const encodings::class_numbers& numbers) {
    reporter out{demands.target};
    if (!demands.model.first_mistake()) completeness_check(out, demands).run(numbers);
    return out.found;
}

template <class Target>
inline constexpr convention_demands demands_of{model_of<Target>, convention_model_of<Target>};

template <class Target>
inline constexpr finding_list form_findings = check_form(demands_of<Target>);

template <class Target>
inline constexpr finding_list completeness_findings =
    check_completeness(demands_of<Target>, encodings::class_numbers_of<Target>);

} // namespace conventions

template <class Target>
struct convention_check {
    static constexpr finding_list run() {
        if constexpr (has_convention<Target>)
            return join(std::array{&conventions::form_findings<Target>,
                                   &conventions::completeness_findings<Target>});
        return {};
    }
};

} // namespace ctisel::inline v1::detail
