// The syntax tree that every DSL type lowers to. Later passes work on these values, not on types.
#pragma once

#include <cstdint>
#include <ctisel/dsl/syntax.hpp>
#include <ctisel/support/containers.hpp>
#include <ctisel/support/text.hpp>

namespace ctisel::inline v1::detail {

struct class_model;
struct instruction_model;
struct operand_model;
struct operation_model;
struct rule_model;
struct type_model;

/// Facts about a term and everything below it, so that walks can skip what does not concern them.
/// The low 16 bits are `property` bits: the effects of the operations and nonterminals within.
enum summary : std::uint32_t {
    effect_bits = 0xffff,
    malformed = 1U << 16U,
    has_hooks = 1U << 17U,
    has_choices = 1U << 18U,
    has_features = 1U << 19U,
    has_own_types = 1U << 20U,
    has_machine_state = 1U << 21U,
    has_tablegen_words = 1U << 22U,
    has_register_constraints = 1U << 23U, ///< These are `fixed`, `tied_to` and `early_clobber`.
    has_layered_words = 1U << 24U,        ///< These are the words of the optional layers.
    has_temporaries = 1U << 25U,
};

/// The pointers are valid only for the kinds named. They are never compared, not even with null:
/// GCC refuses that in constant evaluation once a sanitizer is on.
struct term {
    word kind;
    /// Which word of its kind it is, such as an `encoding_word`. For a property or a type variable,
    /// it has a bit for each property that is stated or each kind of type that is taken.
    std::uint16_t which;
    std::uint32_t summary;
    text name;          ///< A declaration's name, or a word's string argument.
    std::int64_t value; ///< A word's number, such as a literal's value or a range's lowest member.
    std::int64_t highest; ///< A range's highest member.
    /// For an operation or a fragment, what it is applied to; otherwise the template's arguments.
    list<const term*> children;
    location where; ///< Of a named declaration.

    const term* definition;               ///< An operation's or fragment's own attributes.
    const type_model* type;               ///< `value_type`
    const operation_model* operation;     ///< `operation`
    const class_model* value_class;       ///< `register_class`, `nonterminal`
    const operand_model* operand;         ///< `in`, `out`, `imm`, `symbol`, `slot`, `label`
    const instruction_model* instruction; ///< `instruction`, `form`
    list<rule_model> rules;               ///< `rule`, `instruction`, `form`: one per alternative.
};

inline constexpr term no_term{};

constexpr term bare_term(word kind, const text& name, std::int64_t which, std::int64_t value,
                         list<const term*> children) {
    term made{};
    made.kind = kind;
    made.name = name;
    made.value = value;
    made.children = children;
    if (kind == word::range) {
        made.highest = which;
    } else {
        made.which = static_cast<std::uint16_t>(which);
    }
    return made;
}

/// Visits a term's children, and the members of groups among them in their place.
template <class Visit>
constexpr void for_each_attribute(const term& owner, Visit&& visit) {
    for (std::size_t i = 0; i < owner.children.size; ++i) {
        const term& child = *owner.children.items[i];
        if (child.kind == word::group) {
            for_each_attribute(child, visit);
        } else {
            visit(child);
        }
    }
}

/// The owner's attribute of a kind, or `no_term`.
constexpr const term& find_attribute(const term& owner, word kind) {
    for (std::size_t i = 0; i < owner.children.size; ++i) {
        const term& child = *owner.children.items[i];
        const term& found = child.kind == word::group ? find_attribute(child, kind) : child;
        if (found.kind == kind) return found;
    }
    return no_term;
}

} // namespace ctisel::inline v1::detail
