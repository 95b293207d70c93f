// The grammar of the DSL, which says what words may stand inside which. A term that breaks it is
// marked as malformed, and lowering skips it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/dsl/attributes.hpp>
#include <ctisel/model/finding.hpp>
#include <ctisel/model/term.hpp>
#include <ctisel/support/bit_set.hpp>
#include <initializer_list>

namespace ctisel::inline v1::detail {

struct production {
    const char* spelling;
    word_set rest{};    ///< What may stand inside it.
    word_set leading{}; ///< If not empty, what must come first.
    word_set needed{};  ///< If not empty, one of these must be among the rest.
};

inline constexpr word_set operand_words =
    words({word::in, word::out, word::imm, word::symbol, word::slot, word::label});
/// The same as asking `operand_words`, in fewer steps.
constexpr bool is_operand(const term& at) { return at.kind >= word::in && at.kind <= word::label; }
inline constexpr word_set class_words = words({word::register_class, word::nonterminal});
inline constexpr word_set expression_words =
    operand_words | words({word::operation, word::fragment, word::either, word::lit, word::arg,
                           word::self, word::temp, word::flag, word::reg});

/// Attributes that a declaration may have only one of.
inline constexpr word_set single_words = words(
    {word::name,     word::bytes,    word::cycles,    word::priority,          word::results,
     word::takes,    word::holds,    word::registers, word::numbered,          word::tied_to,
     word::fixed,    word::operands, word::assembly,  word::opposite_assembly, word::pattern,
     word::encoding, word::into,     word::yield,     word::emit_hook,         word::edition});

// clang-format off
namespace grammar_sets {

using enum word;

inline constexpr word_set anything{~std::uint64_t{0}, ~std::uint64_t{0}};
inline constexpr word_set layered = words({scheduling, convention, hardwired});
inline constexpr word_set named = layered | words({name, waive});
inline constexpr word_set matched =
    named | words({bytes, cycles, priority, needs, lacks, where, folds_volatile, tablegen, guard_hook});
inline constexpr word_set machine =
    matched | words({operands, assembly, pattern, meaning, encoding, implicit_uses, clobbers, property});
inline constexpr word_set argument = expression_words | words({emit, half});
inline constexpr word_set a_type = words({value_type});
inline constexpr word_set a_class = words({register_class});
inline constexpr word_set member = words({instruction, form, rule, register_class, nonterminal, feature, expansion,
                                          post_ra});

} // namespace grammar_sets

constexpr production production_of(word kind) {
    using enum word;
    using grammar_sets::a_class, grammar_sets::a_type, grammar_sets::anything, grammar_sets::argument,
        grammar_sets::layered, grammar_sets::machine, grammar_sets::matched, grammar_sets::member, grammar_sets::named;
    switch (kind) {
    case foreign: return {"a type that is no ctisel word"};
    case string: return {"a string"};
    case value_type: return {"value_type", named | words({standard})};
    case type_variable: return {"type_variable", a_type};
    case operation:
        return {"operation",
                named | words({standard, results, takes, property, width_relation, memory_width, meaning})};
    case fragment: return {"fragment", expression_words, expression_words};
    case register_class:
        return {"register_class", named | words({holds, registers, numbered, reserved, parts_of, joins, pairs_of,
                                                 default_class, call_class, arrival_class}), {}, words({holds})};
    case nonterminal: return {"nonterminal", named | words({holds, property}), {}, words({holds})};
    case flag: return {"flag", named};
    case feature: return {"feature", named | words({implies, excludes})};
    case instruction: return {"instruction", machine | words({alias_of, pseudo, far_assembly})};
    case form: return {"form", machine | words({opposite_assembly}), words({nonterminal})};
    case rule: return {"rule", matched | words({emit, yield, compute_hook, emit_hook}), expression_words};
    case target:
        return {"target", named | member | words({extends, removes, enables, disables, legal, tablegen, guess_flags,
                                                  edition, restricted_to, linking, already_verified,
                                                  legalized_by_compile, adopts})};
    case name: return {"name"};
    case bytes: return {"bytes"};
    case cycles: return {"cycles"};
    case priority: return {"priority"};
    case needs: return {"needs", words({feature})};
    case lacks: return {"lacks", words({feature})};
    case waive: return {"waive", words({string})};
    case property: return {"an effect"};
    case scheduling: return {"a word of namespace sched", anything};
    case convention: return {"a part of a convention", anything};
    case hardwired: return {"hardwired", words({reg})};
    case post_ra: return {"a word of namespace post_ra", anything};
    case linking: return {"linking::facts"};
    case linking_part: return {"a word of namespace linking", anything};
    case standard: return {"standard"};
    case results: return {"results", words({value_type, type_variable})};
    case takes: return {"takes", words({value_type, type_variable})};
    case width_relation: return {"a width relation"};
    case memory_width: return {"memory_width"};
    case holds: return {"holds", words({value_type, extended}), words({value_type, extended})};
    case extended: return {"an extended type", {}, a_type};
    case registers: return {"registers", words({string}), words({string})};
    case numbered: return {"numbered", words({lit})};
    case reserved: return {"reserved", words({string})};
    case parts_of: return {"parts_of", {}, a_class};
    case joins: return {"joins", {}, a_class};
    case pairs_of: return {"pairs_of", {}, a_class};
    case default_class: return {"default_class"};
    case call_class: return {"call_class"};
    case arrival_class: return {"arrival_class"};
    case in: return {"in", class_words | layered | words({value_type, fixed, tablegen}), {}, class_words};
    case out: return {"out", a_class | layered | words({value_type, fixed, tied_to, early_clobber}), {}, a_class};
    case imm: return {"imm", layered | words({value_type, type_variable, range, multiple_of, one_of, where, tablegen})};
    case symbol: return {"symbol", layered | words({value_type, tablegen})};
    case slot: return {"slot", layered | words({value_type, tablegen})};
    case label: return {"label", layered};
    case variable_operands: return {"variable_operands"};
    case tied_to: return {"tied_to"};
    case early_clobber: return {"early_clobber"};
    case fixed: return {"fixed"};
    case range: return {"range"};
    case multiple_of: return {"multiple_of"};
    case one_of: return {"one_of", words({lit}), words({lit})};
    case where: return {"where", {}, expression_words};
    case self: return {"self"};
    case lit: return {"lit", words({value_type, type_variable})};
    case set: return {"set", expression_words, words({out, flag, reg}), expression_words};
    case either: return {"either", expression_words, expression_words};
    case arg: return {"arg"};
    case reg: return {"reg"};
    case operands: return {"operands", operand_words | words({variable_operands})};
    case assembly: return {"assembly"};
    case far_assembly: return {"far_assembly", words({lit})};
    case opposite_assembly: return {"opposite_assembly"};
    case pattern: return {"pattern", {}, expression_words | words({set})};
    case meaning: return {"meaning", expression_words | words({set, meaning, clobbers})};
    case encoding: return {"encoding", anything};
    case implicit_uses: return {"implicit_uses", words({flag, reg})};
    case clobbers: return {"clobbers", words({flag, reg})};
    case pseudo: return {"pseudo"};
    case alias_of: return {"alias_of", {}, words({instruction})};
    case encoding_part: return {"a part of an encoding", anything};
    case emit: return {"emit", argument | words({into}), words({instruction, form})};
    case into: return {"into", words({string})};
    case temp: return {"temp"};
    case half: return {"low or high", {}, words({in, temp, emit, half})};
    case yield: return {"yield", argument | a_class, argument | a_class};
    case folds_volatile: return {"folds_volatile"};
    case guard_hook: return {"when", words({property}), anything};
    case compute_hook: return {"compute", anything};
    case emit_hook: return {"emit_with", a_class | words({property}), anything};
    case implies: return {"implies", words({feature})};
    case excludes: return {"excludes", words({feature})};
    case group: return {"group", anything}; // Its owner checks the members.
    case extends: return {"extends", words({target}), words({target})};
    case removes: return {"removes", member};
    case enables: return {"enables", words({feature})};
    case disables: return {"disables", words({feature})};
    case legal: return {"legal", words({operations, types, results, takes}), {}, words({operations})};
    case restricted_to:
        return {"restricted_to", words({operations, types, instruction, form}), {}, words({operations, types})};
    case operations: return {"operations", words({operation})};
    case types: return {"types", a_type};
    case already_verified: return {"already_verified"};
    case legalized_by_compile: return {"legalized_by_compile"};
    case guess_flags: return {"guess_flags"};
    case edition: return {"edition"};
    case adopts:
        return {"adopts", words({expansion, rule, emit, types, takes, range, needs, lacks, priority, waive}), {},
                words({expansion})};
    case tablegen: return {"a word of namespace tablegen", a_type};
    case expansion:
        return {"expansion", expression_words | words({name, waive, types, takes, where, needs, lacks}),
                expression_words};
    }
    return {""};
}
// clang-format on

/// What an operation or a fragment may be applied to. An `emit` is let through, so that lowering
/// can say that an operation is no result.
inline constexpr production application{
    "a pattern",
    expression_words | words({word::value_type, word::emit, word::half, word::encoding_part})};

/// How a term's children break its production, and which child is at fault.
struct syntax_error {
    tag kind;
    const term* culprit;
};

constexpr syntax_error find_syntax_error(const production& rules, const term& owner) {
    syntax_error found{tag::none, &no_term};
    bool is_leading = !rules.leading.empty();
    bool is_needy = !rules.needed.empty();
    word_set seen{};
    for_each_attribute(owner, [&](const term& child) {
        const bool is_single = single_words.contains(child.kind);
        if (!(is_leading ? rules.leading : rules.rest).contains(child.kind)) {
            found = {tag::misplaced_attribute, &child};
        } else if (is_single && seen.contains(child.kind)) {
            found = {tag::duplicate_attribute, &child};
        } else if (owner.kind == word::waive && tag_named(child.name.view()) == tag::none) {
            found = {tag::unknown_tag, &child};
        }
        if (is_single) seen |= word_set::of(child.kind);
        is_needy = is_needy && (is_leading || !rules.needed.contains(child.kind));
        is_leading = false;
    });
    if (found.kind == tag::none && (is_leading || is_needy)) found.kind = tag::missing_attribute;
    return found;
}

constexpr std::uint32_t own_summary(word kind) {
    switch (kind) {
    case word::guard_hook:
    case word::compute_hook:
    case word::emit_hook: return has_hooks;
    case word::either: return has_choices;
    case word::tablegen: return has_tablegen_words;
    case word::feature: return has_features;
    case word::flag:
    case word::reg: return has_machine_state;
    case word::fixed:
    case word::tied_to:
    case word::early_clobber: return has_register_constraints;
    case word::scheduling:
    case word::convention:
    case word::hardwired: return has_layered_words;
    case word::into:
    case word::temp: return has_temporaries;
    case word::where: return has_conditions;
    case word::nonterminal: return has_nonterminals;
    default: return 0;
    }
}

/// Words whose children may stand in groups. The others find their children by position.
inline constexpr word_set grouping_words =
    class_words |
    words({word::operation, word::instruction, word::form, word::rule, word::target, word::removes,
           word::restricted_to, word::group, word::scheduling, word::convention, word::encoding,
           word::encoding_part, word::adopts, word::post_ra});

/// The words that have a `term::structure`: those that the encoder reads in encodings and operands.
inline constexpr word_set structured_words =
    expression_words | words({word::encoding_part, word::group, word::range, word::multiple_of,
                              word::one_of, word::where, word::tied_to, word::fixed});

/// What `make_term` needs to know about a kind of word.
struct word_traits {
    word kind;
    production rules;
    std::uint32_t summary;
    bool has_structure;
    bool takes_groups;
    bool has_leading;
    bool is_needy;
};

constexpr word_traits traits_of_word(word kind) {
    const production rules = production_of(kind);
    return {kind,
            rules,
            own_summary(kind),
            structured_words.contains(kind),
            grouping_words.contains(kind),
            !rules.leading.empty(),
            !rules.needed.empty()};
}

template <word Kind>
inline constexpr word_traits word_traits_of = traits_of_word(Kind);

/// What a word says besides its children.
struct payload {
    text name;
    std::int64_t which;
    std::int64_t value;
};

constexpr std::uint64_t structure_of(word kind, const payload& own, const term* const* children,
                                     std::size_t count) {
    std::uint64_t structure =
        mix(mix(own.name.hash + static_cast<unsigned>(kind), static_cast<std::uint64_t>(own.which)),
            static_cast<std::uint64_t>(own.value));
    for (std::size_t i = 0; i < count; ++i)
        structure = (structure + children[i]->structure) * structure_factor;
    return structure ^ structure >> 32U;
}

/// Every word of every declaration passes through here, so it compares whole sets of kinds with the
/// production. Only if that leaves a doubt does `find_syntax_error` look at each child.
constexpr term make_term(const word_traits& traits, const payload& own, const term* const* children,
                         std::size_t count) {
    std::uint32_t summary = traits.summary;
    std::uint64_t low = 0;
    std::uint64_t high = 0;
    bool is_doubtful = traits.kind == word::waive;
    const std::size_t first = traits.has_leading && count != 0 ? 1 : 0;
    for (std::size_t i = first; i < count; ++i) {
        const term& child = *children[i];
        summary |= child.summary;
        if (child.kind < word{64}) {
            const std::uint64_t bit = std::uint64_t{1} << static_cast<unsigned>(child.kind);
            if ((low & bit & single_words.low) != 0) is_doubtful = true;
            low |= bit;
        } else if (child.kind != word::group) {
            const std::uint64_t bit = std::uint64_t{1} << (static_cast<unsigned>(child.kind) - 64);
            if ((high & bit & single_words.high) != 0) is_doubtful = true;
            high |= bit;
        } else {
            if (!traits.takes_groups) summary |= malformed;
            is_doubtful |=
                child.which != 0 || ((low & ~child.lacks_low & single_words.low) |
                                     (high & ~child.lacks_high & single_words.high)) != 0;
            low |= ~child.lacks_low;
            high |= ~child.lacks_high;
        }
    }
    const production& rules = traits.rules;
    is_doubtful |=
        ((low & ~rules.rest.low) | (high & ~rules.rest.high)) != 0 ||
        (traits.is_needy && ((low & rules.needed.low) | (high & rules.needed.high)) == 0) ||
        (traits.has_leading && first == 0);
    if (first != 0) {
        const term& child = *children[0];
        summary |= child.summary;
        if (child.kind == word::group) {
            if (!traits.takes_groups) summary |= malformed;
            low = high = ~std::uint64_t{0};
            is_doubtful = true;
        } else {
            (child.kind < word{64} ? low : high) |= std::uint64_t{1}
                                                    << static_cast<unsigned>(child.kind) % 64;
            is_doubtful |= !rules.leading.contains(child.kind);
        }
    }
    const bool is_range = traits.kind == word::range;
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-field-initializers" // See `term`.
    term made{traits.kind,
              static_cast<std::uint16_t>(is_range ? 0 : own.which),
              summary,
              own.name,
              own.value,
              is_range ? own.which : 0,
              {children, count},
              ~low,
              ~high,
              traits.has_structure ? structure_of(traits.kind, own, children, count) : 0};
#pragma GCC diagnostic pop
    if (!is_doubtful) return made;
    if (traits.kind == word::group) {
        made.which = 1; // Its owner judges its members, and must now look at each.
    } else if (find_syntax_error(rules, made).kind != tag::none) {
        made.summary |= malformed;
    }
    return made;
}

} // namespace ctisel::inline v1::detail
