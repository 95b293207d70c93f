// Traces a malformed target down to the word that is out of place.
#pragma once

#include <ctisel/model/findings.hpp>
#include <ctisel/model/grammar.hpp>

namespace ctisel::inline v1::detail {

constexpr text describe(const term& what) {
    return what.name.empty() || what.kind == word::assembly || what.kind == word::far_assembly ||
                   what.kind == word::opposite_assembly
               ? make_text(production_of(what.kind).spelling)
               : what.name;
}

constexpr bool is_application(const term& what) {
    return (what.kind == word::operation || what.kind == word::fragment) && what.where.line != 0;
}

/// What is wrong with a term's own children, if anything.
constexpr syntax_error own_syntax_error(const term& at) {
    for (const term* child : at.children) {
        if (is_application(at) ? !application.rest.contains(child->kind)
                               : child->kind == word::group && !grouping_words.contains(at.kind))
            return {tag::misplaced_attribute, child};
    }
    return is_application(at) ? syntax_error{tag::none, &no_term}
                              : find_syntax_error(production_of(at.kind), at);
}

/// Names a word that would supply what a production needs and lacks.
constexpr text example_of_needed(const production& rules, const term& at) {
    const bool has_leading = !rules.leading.empty();
    const word_set wanted = has_leading && at.children.size == 0 ? rules.leading : rules.needed;
    return wanted.empty() ? text{} : make_text(production_of(wanted.first()).spelling);
}

constexpr finding blame_own_syntax_error(const term& at, const term& blamed) {
    const syntax_error found = own_syntax_error(at);
    const production rules = production_of(at.kind);
    const text place = is_application(at) ? at.name : make_text(rules.spelling);
    if (found.kind == tag::missing_attribute)
        return {found.kind, blamed.name, blamed.where, {place, example_of_needed(rules, at)}};
    const bool is_result = at.kind == word::emit || at.kind == word::rule;
    const tag kind = is_result && found.culprit->kind == word::operation
                         ? tag::result_not_instruction
                         : found.kind;
    return {kind, blamed.name, blamed.where, {describe(*found.culprit), place}};
}

/// A wrong word that many declarations share is still only one mistake.
constexpr void add_once(finding_list& found, const finding& mistake) {
    for (const finding& known : found)
        if (says_the_same(known, mistake)) return;
    found.push(mistake);
}

/// `owner` is the innermost named declaration around `at`.
constexpr void find_malformed(finding_list& found, const term& at, const term& owner) {
    if (found.overflowed) return;
    if (at.name == text_of<"an alias">)
        return add_once(found, {tag::unnamed_declaration,
                                owner.name,
                                owner.where,
                                {make_text(production_of(at.kind).spelling),
                                 find_attribute(at, word::assembly).name}});
    if (is_application(at) && (at.definition->summary & malformed) != 0)
        return find_malformed(found, *at.definition, at);

    const term& blamed = at.where.line != 0 && !is_application(at) ? at : owner;
    bool is_deeper = false;
    for (const term* child : at.children) {
        if ((child->summary & malformed) == 0) continue;
        find_malformed(found, *child, blamed);
        is_deeper = true;
    }
    if (!is_deeper) add_once(found, blame_own_syntax_error(at, blamed));
}

constexpr finding_list check_syntax(const term& target) {
    finding_list found{};
    if (target.kind != word::target) {
        found.push({tag::misplaced_attribute,
                    describe(target),
                    target.where,
                    {describe(target), text_of<"a target's place">}});
    } else if ((target.summary & malformed) != 0) {
        find_malformed(found, target, target);
    }
    return found;
}

} // namespace ctisel::inline v1::detail
