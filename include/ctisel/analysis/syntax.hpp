// Traces a malformed target down to the word that is out of place.
#pragma once

#include <ctisel/model/finding.hpp>
#include <ctisel/model/grammar.hpp>

namespace ctisel::detail {

constexpr text describe(const term& what) {
    return what.name.empty() || what.kind == word::assembly
               ? make_text(production_of(what.kind).spelling)
               : what.name;
}

constexpr bool is_application(const term& what) {
    return (what.kind == word::operation || what.kind == word::fragment) && what.where.line != 0;
}

/// What is wrong with a term's own children, if anything.
constexpr slip own_slip(const term& at) {
    for (const term* child : at.children) {
        if (is_application(at) ? !application.rest.has(child->kind)
                               : child->kind == word::group && !grouping_words.has(at.kind))
            return {tag::misplaced_attribute, child};
    }
    return is_application(at) ? slip{tag::none, &no_term} : find_slip(production_of(at.kind), at);
}

/// `owner` is the innermost named declaration around `at`.
constexpr finding find_malformed(const term& at, const term& owner) {
    if (at.name == text_of<"an alias">)
        return {tag::unnamed_declaration,
                owner.name,
                owner.where,
                {make_text(production_of(at.kind).spelling)}};
    if (is_application(at) && (at.definition->summary & malformed) != 0)
        return find_malformed(*at.definition, at);

    const term& blamed = at.where.line != 0 && !is_application(at) ? at : owner;
    for (const term* child : at.children)
        if ((child->summary & malformed) != 0) return find_malformed(*child, blamed);

    const slip found = own_slip(at);
    const text place = is_application(at) ? at.name : make_text(production_of(at.kind).spelling);
    if (found.kind == tag::missing_attribute)
        return {found.kind, blamed.name, blamed.where, {place}};
    const bool is_result = at.kind == word::emit || at.kind == word::rule;
    const tag kind = is_result && found.culprit->kind == word::operation
                         ? tag::result_not_instruction
                         : found.kind;
    return {kind, blamed.name, blamed.where, {describe(*found.culprit), place}};
}

constexpr finding check_syntax(const term& target) {
    if (target.kind != word::target)
        return {tag::misplaced_attribute,
                describe(target),
                target.where,
                {describe(target), text_of<"a target's place">}};
    return (target.summary & malformed) != 0 ? find_malformed(target, target) : finding{};
}

} // namespace ctisel::detail
