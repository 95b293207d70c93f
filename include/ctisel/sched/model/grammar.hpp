// Scheduling words as terms, and which may stand inside which.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/dsl/sched.hpp>
#include <ctisel/model/lower.hpp>
#include <ctisel/sched/processor_model.hpp>
#include <initializer_list>

namespace ctisel::inline v1::detail {

/// A bit of `term::summary`: a scheduling word within is out of place.
inline constexpr std::uint32_t has_sched_syntax_error = 1U << 31U;

constexpr sched_word sched_kind(const term& of) {
    return of.kind == word::scheduling ? static_cast<sched_word>(of.which) : sched_word::none;
}

struct sched_set : bit_set<sched_word, 64> {
    constexpr sched_set(bit_set kinds = {}) : bit_set(kinds) {}
    constexpr sched_set(std::initializer_list<sched_word> kinds) : bit_set(of_each(kinds)) {}

    constexpr bool has(const term& what) const {
        return what.kind == word::scheduling && contains(static_cast<sched_word>(what.which));
    }
};

namespace sched_sets {
using enum sched_word;
inline constexpr sched_set writes{write, sequence, write_variant};
inline constexpr sched_set reads{read, read_variant};
inline constexpr sched_set accesses = writes | reads;
inline constexpr sched_set variants{write_variant, read_variant};
inline constexpr sched_set alternatives{when, otherwise};
inline constexpr sched_set resources{resource, resource_group, resource_kind};
inline constexpr sched_set costs{uses,      release_at,       acquire_at, latency,
                                 micro_ops, retires_in_order, unsupported};
inline constexpr sched_set advances{advance, valid_writes, unsupported};
inline constexpr sched_set descriptions = costs | advances;
inline constexpr sched_set tests{same_register, immediate_in, has_form, test};
inline constexpr sched_set of_instructions{timing, itinerary, no_timing};
inline constexpr sched_set settings{issue_width, buffer, complete};
inline constexpr sched_set mappings{write_res, read_advance, instruction_timing, itinerary_timing};
inline constexpr sched_set members =
    settings | mappings | accesses | resources | sched_set{alias, unsupported_features};
inline constexpr sched_set single =
    settings | descriptions | sched_set{model, units, super, of_kind, repeat};
} // namespace sched_sets

struct sched_production {
    const char* spelling;
    sched_set allowed{};
    sched_set needed{};      ///< If not empty, one of these must be inside.
    bool needs_just_one{};   ///< And no more than one.
    word core = word::group; ///< The one word of the core that may be inside.
};

// clang-format off
constexpr sched_production sched_production_of(sched_word kind) {
    using enum sched_word;
    namespace sets = sched_sets;
    switch (kind) {
    case none: break;
    case processor: return {"processor", sets::members | sched_set{model}};
    case model: return {"model", sets::members};
    case resource: return {"resource", {units, buffer, super, of_kind}};
    case resource_group: return {"resource_group", {buffer}, {resource, resource_kind}};
    case resource_kind: return {"resource_kind"};
    case write: return {"write", sets::costs};
    case read: return {"read", sets::advances | sched_set{optional}};
    case sequence: return {"sequence", {repeat}, sets::writes};
    case write_variant: return {"write_variant", {variadic}, sets::alternatives};
    case read_variant: return {"read_variant", {variadic}, sets::alternatives};
    case predicate: return {"predicate", sets::tests};
    case itinerary: return {"itinerary"};
    case write_res: return {"write_res", sets::costs, sets::writes, true};
    case read_advance: return {"read_advance", sets::advances, sets::reads, true};
    case alias: return {"alias", sets::accesses};
    case instruction_timing: return {"instruction_timing", {matching, copy}, {timing}, true, word::instruction};
    case itinerary_timing: return {"itinerary_timing", {itinerary}, {timing}, true};
    case issue_width: return {"issue_width"};
    case buffer: return {"buffer"};
    case complete: return {"complete"};
    case unsupported_features: return {"unsupported_features", {}, {}, false, word::feature};
    case units: return {"units"};
    case super: return {"super", sets::resources};
    case of_kind: return {"of_kind", {resource_kind}};
    case uses: return {"uses", sets::resources};
    case release_at: return {"release_at", {number}};
    case acquire_at: return {"acquire_at", {number}};
    case latency: return {"latency"};
    case micro_ops: return {"micro_ops"};
    case retires_in_order: return {"retires_in_order"};
    case unsupported: return {"unsupported"};
    case advance: return {"advance"};
    case valid_writes: return {"valid_writes", sets::writes};
    case optional: return {"optional"};
    case repeat: return {"repeat"};
    case variadic: return {"variadic"};
    case when: return {"when", sets::accesses, {predicate}, true};
    case otherwise: return {"otherwise", sets::accesses};
    case same_register: return {"same_register", {}, {}, false, word::string};
    case immediate_in: return {"immediate_in", {number}};
    case has_form: return {"has_form", {}, {}, false, word::form};
    case test: return {"test", {}, {}, false, word::foreign};
    case number: return {"a number"};
    case timing: return {"timing", sets::accesses | sched_set{on}};
    case on: return {"on", sets::accesses};
    case no_timing: return {"no_timing"};
    case matching: return {"matching", {}, {}, false, word::string};
    case copy: return {"copy"};
    }
    return {""};
}
// clang-format on

/// The owner's attribute of a kind, or `no_term`.
constexpr const term& find_sched(const term& owner, sched_word kind) {
    const auto wanted = static_cast<std::uint16_t>(kind);
    for (std::size_t i = 0; i < owner.children.size; ++i) {
        const term& child = *owner.children.items[i];
        const term& found = child.kind == word::group ? find_sched(child, kind) : child;
        if (found.which == wanted && found.kind == word::scheduling) return found;
    }
    return no_term;
}

constexpr const term& find_sched(const term& owner, sched_set kinds) {
    for (std::size_t i = 0; i < owner.children.size; ++i) {
        const term& child = *owner.children.items[i];
        const term& found = child.kind == word::group ? find_sched(child, kinds) : child;
        if (kinds.has(found)) return found;
    }
    return no_term;
}

constexpr bool is_given(const term& attribute) { return attribute.kind != word::foreign; }

constexpr std::int64_t sched_setting(const term& owner, sched_word kind, std::int64_t otherwise) {
    const term& found = find_sched(owner, kind);
    return is_given(found) ? found.value : otherwise;
}

/// Checks what the productions cannot say: counts are positive, a write variant selects writes, and
/// a read variant selects reads.
constexpr syntax_error find_special_syntax_error(const term& owner, const term& child) {
    using enum sched_word;
    const sched_word kind = sched_kind(child);
    if ((kind == units || kind == issue_width || kind == repeat) && child.value == 0)
        return {tag::misplaced_attribute, &child};
    if (kind == when || kind == otherwise) {
        const bool wants_writes = sched_kind(owner) == write_variant;
        const term& wrong =
            find_sched(child, wants_writes ? sched_sets::reads : sched_sets::writes);
        if (is_given(wrong)) return {tag::misplaced_attribute, &wrong};
        if (!is_given(find_sched(child, sched_sets::accesses)))
            return {tag::missing_attribute, &child};
    }
    return {tag::none, &no_term};
}

constexpr syntax_error find_sched_syntax_error(const sched_production& rules, const term& owner) {
    const sched_word kind = sched_kind(owner);
    const bool is_declaration = kind <= sched_word::itinerary;
    const sched_set allowed = rules.allowed | rules.needed;
    syntax_error found{tag::none, &no_term};
    sched_set seen;
    const term* last = &no_term;
    for_each_attribute(owner, [&](const term& child) {
        if (found.kind != tag::none) return;
        if (!allowed.has(child)) {
            const bool names =
                is_declaration && (child.kind == word::name || child.kind == word::waive);
            if (child.kind != rules.core && !names) found = {tag::misplaced_attribute, &child};
            return;
        }
        const sched_word own = sched_kind(child);
        const sched_set& exclusive = rules.needs_just_one ? rules.needed : sched_sets::tests;
        if ((seen.contains(own) && sched_sets::single.contains(own)) ||
            (exclusive.contains(own) && !(seen & exclusive).empty()))
            found = {tag::duplicate_attribute, &child};
        else if (child.children.size == 0 || sched_sets::alternatives.has(child))
            found = find_special_syntax_error(owner, child);
        if (sched_sets::members.has(child)) last = &child;
        seen |= sched_set::of(own);
    });
    if (found.kind != tag::none) return found;
    if (!rules.needed.empty() && (seen & rules.needed).empty())
        return {tag::missing_attribute, &no_term};
    if (kind == sched_word::processor && is_given(*last) &&
        is_given(find_sched(owner, sched_word::model)))
        return {tag::misplaced_attribute, last};
    return found;
}

/// Only errors pass up from the children. An instruction that a model names must not pass up its
/// effects or its hooks.
constexpr term make_sched_term(const sched_production& rules, const payload& own,
                               list<const term*> children) {
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-field-initializers" // See `term`.
    term made{word::scheduling,  static_cast<std::uint16_t>(own.which),
              has_layered_words, own.name,
              own.value,         0,
              children};
#pragma GCC diagnostic pop
    for (std::size_t i = 0; i < children.size; ++i)
        made.summary |= children.items[i]->summary & (malformed | has_sched_syntax_error);
    if (find_sched_syntax_error(rules, made).kind != tag::none)
        made.summary |= has_sched_syntax_error;
    return made;
}

template <std::int64_t Which>
inline constexpr sched_production sched_production_for =
    sched_production_of(static_cast<sched_word>(Which));

template <class Payload, class... Children>
inline constexpr term term_of<syntax<word::scheduling, Payload, Children...>> =
    make_sched_term(sched_production_for<payload_of<Payload>.which>, payload_of<Payload>,
                    {children_of<Children...>, sizeof...(Children)});

/// The `definition` of a predicate's hook.
struct hook_term : term {
    predicate_hook call;
};

template <class Function>
constexpr bool call_predicate(opcode code, std::span<const operand> operands) {
    return Function{}(code, operands);
}

template <class Function>
inline constexpr hook_term hook_term_of{{}, &call_predicate<Function>};

template <class Function>
inline constexpr term term_of<sched_hook<Function>> = [] {
    term hook{};
    hook.definition = &hook_term_of<Function>;
    return hook;
}();

} // namespace ctisel::inline v1::detail
