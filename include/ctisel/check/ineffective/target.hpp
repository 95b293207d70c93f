// Finds words without an effect among a target's own attributes, and runs the checks for all
// others.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/check/batches.hpp>
#include <ctisel/check/ineffective/catalog.hpp>
#include <ctisel/check/ineffective/conventions.hpp>
#include <ctisel/check/ineffective/rules.hpp>
#include <utility>

namespace ctisel::inline v1::detail::ineffective {

/// Whether some operation of a `legal` has a place that `types` fills, and that allows this type.
constexpr bool is_choice(const term& legal, const type_model& type) {
    const std::size_t results = find_attribute(legal, word::results).children.size;
    const std::size_t takes = find_attribute(legal, word::takes).children.size;
    for (const term* part : legal.children) {
        if (part->kind != word::operations) continue;
        for (const term* each : part->children) {
            const operation_model& operation = *each->operation;
            for (std::size_t place = 0; place < operation.signature.size; ++place) {
                const bool is_result = place < operation.result_count;
                const term& stated = find_attribute(legal, is_result ? word::results : word::takes);
                const std::size_t position = is_result ? place : place - operation.result_count;
                if ((position >= (is_result ? results : takes) ||
                     stated.children[position]->kind != word::value_type) &&
                    allows(*operation.signature[place], type))
                    return true;
            }
        }
    }
    return false;
}

constexpr void check_legal(const word_reporter& site, const term& legal) {
    std::size_t most_results = 0;
    std::size_t most_operands = 0;
    for (const term* part : legal.children) {
        if (part->kind != word::operations) continue;
        for (std::size_t i = 0; i < part->children.size; ++i) {
            const operation_model& operation = *part->children.items[i]->operation;
            if (operation.result_count > most_results) most_results = operation.result_count;
            if (operation.operand_count > most_operands) most_operands = operation.operand_count;
        }
    }
    for (const term* part : legal.children) {
        if ((part->kind == word::results && part->children.size > most_results) ||
            (part->kind == word::takes && part->children.size > most_operands))
            site.report_in(text_of<"legal">, spelling_of_word(*part),
                           text_of<"none of its operations has that many">);
        if (part->kind != word::types) continue;
        for (const term* type : part->children)
            if (!is_choice(legal, *type->type))
                site.report_in(text_of<"legal">, type->name,
                               text_of<"none of its operations can take it">);
    }
}

/// Whether a target has a member, by itself or through those that it extends.
constexpr bool has_member(const term& target, const term& member, bool only_inherited) {
    bool is_own = false;
    bool is_inherited = false;
    for_each_attribute(target, [&](const term& attribute) {
        if (attribute.kind == word::extends) {
            for (const term* base : attribute.children)
                is_inherited |= has_member(*base, member, false);
        } else {
            is_own |= attribute.name.hash == member.name.hash &&
                      attribute.where.line == member.where.line;
        }
    });
    if (only_inherited) return is_inherited;
    return is_own || (is_inherited && !removals{&target, &no_removals, false}.has(member));
}

constexpr void check_removal(const word_reporter& site, const term& removed) {
    const target_catalog& catalog = site.out.target.catalog;
    if (!has_member(site.owner, removed, true)) {
        site.report_in(text_of<"removes">, removed.name, text_of<"the target does not inherit it">);
    } else if (class_words.contains(removed.kind)
                   ? catalog.number_of(*removed.value_class) != not_found
                   : removed.kind == word::feature &&
                         catalog.features.find(removed.name.hash) != not_found) {
        site.report_in(text_of<"removes">, removed.name, text_of<"other members still use it">);
    }
}

/// A target may change what it inherits, but not what it says itself.
constexpr void check_fixed_features(const word_reporter& site) {
    feature_set enabled;
    feature_set disabled;
    const target_catalog& catalog = site.out.target.catalog;
    for_each_attribute(site.owner, [&](const term& attribute) {
        if (attribute.kind != word::enables && attribute.kind != word::disables) return;
        const bool enables = attribute.kind == word::enables;
        const feature_set mask = mask_of(catalog, attribute.children);
        if (const feature_set undone = mask & (enables ? disabled : enabled); !undone.empty())
            site.report_in(enables ? text_of<"disables"> : text_of<"enables">,
                           catalog.features[numbers_in(undone).first()]->name,
                           text_of<"a later word overrides it">);
        (enables ? enabled : disabled) |= mask;
    });
}

constexpr void check_target_attribute(const word_reporter& site, const term& attribute) {
    switch (attribute.kind) {
    case word::legal: return check_legal(site, attribute);
    case word::waive: return site.check_waiver(attribute);
    case word::tablegen:
        if (!is_tablegen_word(attribute, tablegen_word::checks_only)) site.report(attribute);
        return;
    case word::convention:
        if (!is_convention_word(attribute, convention_word::whole))
            site.report(attribute, text_of<"it is in no convention">);
        return;
    default: return;
    }
}

constexpr finding_list check_target_words(const target_model& target, const term& syntax) {
    reporter out{target};
    const word_reporter site{out, syntax};
    check_catalog_words(out);
    register_set wired;
    for (const term* attribute : target.members.attributes) {
        check_target_attribute(site, *attribute);
        if (attribute->kind != word::hardwired) continue;
        const text& name = attribute->children[0]->name;
        const register_set units =
            target.registers.has(name) ? target.registers.units_of(name) : register_set{};
        if (wired.includes(units))
            site.report_in(text_of<"hardwired">, name,
                           units.empty() ? text_of<"no class has it">
                                         : text_of<"it is hardwired twice">);
        wired |= units;
    }
    bool has_convention = false;
    for_each_attribute(syntax, [&](const term& attribute) {
        if (is_convention_word(attribute, convention_word::whole) &&
            std::exchange(has_convention, true))
            site.report(attribute, text_of<"an earlier convention counts">);
    });
    if ((syntax.summary & has_features) != 0) check_fixed_features(site);
    if (const term& convention = find_convention(syntax); convention.kind == word::convention)
        check_convention_words(out, convention);
    return out.found;
}

template <class Target>
inline constexpr finding_list target_words_of =
    check_target_words(model_of<Target>, term_of<Target>);

template <class Target>
inline constexpr auto removed_by = [] {
    bounded_list<const term*, max_rules> removed{};
    for_each_attribute(term_of<Target>, [&](const term& attribute) {
        if (attribute.kind == word::removes)
            for_each_attribute(attribute, [&](const term& member) { removed.push(&member); });
    });
    return removed;
}();

template <class Target>
constexpr void check_removal_in(reporter& out, const term& removed) {
    check_removal({out, term_of<Target>}, removed);
}

template <class Target>
constexpr finding_list check_words() {
    finding_list found = target_words_of<Target>;
    // Each removal takes a walk over all that is inherited.
    append(found, check_each<Target, removed_by<Target>, check_removal_in<Target>, 8>());
    append(found, check_each_instruction<Target, check_instruction_words>());
    for (const finding& each : check_each_rule<Target, check_rule_words>()) add_once(found, each);
    return found;
}

} // namespace ctisel::inline v1::detail::ineffective
