// The syntax tree that every DSL type lowers to. Later passes work on these values, not on types.
#pragma once

#include <cstdint>
#include <ctisel/dsl/syntax.hpp>
#include <ctisel/support/bit_set.hpp>
#include <ctisel/support/containers.hpp>
#include <ctisel/support/text.hpp>
#include <initializer_list>

namespace ctisel::inline v1::detail {

struct class_model;
struct instruction_model;
struct operand_model;
struct operation_model;
struct rule_model;
struct type_model;

using word_set = bit_set<word, 128>;

constexpr word_set words(std::initializer_list<word> kinds) { return word_set::of_each(kinds); }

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
    has_conditions = 1U << 26U, ///< These are `where`s.
    has_nonterminals = 1U << 27U,
};

/// The pointers are valid only for the kinds named. They are never compared, not even with null:
/// GCC refuses that in constant evaluation once a sanitizer is on. No member has an initialiser,
/// since GCC then stores and copies only those that a term sets.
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
    /// Kinds that none of its attributes has, which spare most searches their walk. The two words
    /// are those of a `word_set`. They may be left zero.
    std::uint64_t lacks_low;
    std::uint64_t lacks_high;
    /// A hash of it and all below it, so that work on one term can serve for all that are equal.
    /// Only named declarations and the `structured_words` have one.
    std::uint64_t structure;
    location where; ///< Of a named declaration.

    /// An operation's or fragment's own attributes, or the `half_moves` of a class that joins.
    const term* definition;
    const type_model* type;               ///< `value_type`
    const operation_model* operation;     ///< `operation`
    const class_model* value_class;       ///< `register_class`, `nonterminal`
    const operand_model* operand;         ///< `in`, `out`, `imm`, `symbol`, `slot`, `label`
    const instruction_model* instruction; ///< `instruction`, `form`
    list<rule_model> rules;               ///< `rule`, `instruction`, `form`: one per alternative.

    constexpr bool may_have(const word_set& kinds) const {
        return ((kinds.low & ~lacks_low) | (kinds.high & ~lacks_high)) != 0;
    }
    constexpr bool may_have(word wanted) const {
        const auto bit = static_cast<unsigned>(wanted);
        return (((bit < 64 ? lacks_low : lacks_high) >> bit % 64) & 1U) == 0;
    }
};

inline constexpr term no_term{};

/// A structure takes in each child as `(structure + child) * structure_factor`, and ends by folding
/// its upper half onto the lower. That is cheaper than `mix`, which every word would have to call.
inline constexpr std::uint64_t structure_factor = 0x9e3779b97f4a7c15U;

/// A hash of a declaration's kind, name and line.
constexpr std::uint64_t declaration_key(const term& named) {
    return mix(named.name.hash, static_cast<std::uint64_t>(named.where.line) << 8U |
                                    static_cast<unsigned>(named.kind));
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

/// The same for those of one kind.
template <class Visit>
constexpr void for_each_attribute(const term& owner, word kind, Visit&& visit) {
    if (!owner.may_have(kind)) return;
    for (std::size_t i = 0; i < owner.children.size; ++i) {
        const term& child = *owner.children.items[i];
        if (child.kind == kind) visit(child);
        if (child.kind == word::group) for_each_attribute(child, kind, visit);
    }
}

/// The owner's attribute of a kind, or `no_term`.
constexpr const term& find_attribute(const term& owner, word kind) {
    if (!owner.may_have(kind)) return no_term;
    for (std::size_t i = 0; i < owner.children.size; ++i) {
        const term& child = *owner.children.items[i];
        if (child.kind == kind) return child;
        if (child.kind != word::group) continue;
        if (const term& found = find_attribute(child, kind); found.kind == kind) return found;
    }
    return no_term;
}

} // namespace ctisel::inline v1::detail
