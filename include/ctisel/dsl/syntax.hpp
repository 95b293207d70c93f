// The one shape that every DSL word has, so that the model can lower them all alike.
#pragma once

#include <cstdint>
#include <ctisel/support/fixed_string.hpp>
#include <ctisel/support/text.hpp>

namespace ctisel::inline v1::detail {

enum class word : std::uint8_t {
    foreign, // A type that is not part of the DSL.
    string,

    // Named declarations.
    value_type,
    type_variable,
    operation,
    fragment,
    register_class,
    nonterminal,
    flag,
    feature,
    instruction,
    form,
    rule,
    target,

    // Attributes of several declarations.
    name,
    bytes,
    cycles,
    priority,
    needs,
    lacks,
    waive,
    property,

    // Words of the optional layers, which the core only keeps.
    scheduling, // Which one is a `sched_word`.
    convention, // Which one is a `convention_word`.
    hardwired,
    post_ra, // Which one is a `post_ra_word`.
    linking,
    linking_part, // Which one is a `linking_word`.

    // Operations.
    standard,
    results,
    takes,
    width_relation,
    memory_width,

    // Register classes.
    holds,
    extended,
    registers,
    numbered,
    reserved,
    parts_of,
    joins,
    pairs_of,
    default_class,
    call_class,
    arrival_class,

    // Operands and their guards.
    in,
    out,
    imm,
    symbol,
    slot,
    label,
    variable_operands,
    tied_to,
    early_clobber,
    fixed,
    range,
    multiple_of,
    one_of,
    where,
    self,

    // Patterns.
    lit,
    set,
    either,
    arg,
    reg,

    // Instructions.
    operands,
    assembly,
    far_assembly,
    opposite_assembly,
    pattern,
    meaning,
    encoding,
    implicit_uses,
    clobbers,
    pseudo,
    alias_of,

    // Encodings.
    encoding_part, // Which one is an `encoding_word`.

    // Rules.
    emit,
    into,
    temp,
    half,
    yield,
    folds_volatile,
    guard_hook,
    compute_hook,
    emit_hook,

    // Features and targets.
    implies,
    excludes,
    group,
    extends,
    removes,
    enables,
    disables,
    legal,
    restricted_to,
    operations,
    types,
    already_verified,
    legalized_by_compile,
    guess_flags,
    edition,
    adopts,
    tablegen,  // Which one is a `tablegen_word`.
    expansion, // Which one is an `expansion_word`.
};

/// What a word says besides its children, or `void` if it says nothing. These are types because
/// compilers copy a string argument anew in every alias that passes it on.
///
/// `Which` and `Value` become the members of `term` that have those names, except that a range
/// keeps its highest member in `Which`. The `Parts` of a text are joined.
template <std::int64_t Which, std::int64_t Value>
struct numbers;
template <fixed_string... Parts>
struct letters;
template <class Letters, class Numbers>
struct letters_and_numbers;

template <word Kind, class Payload, class... Children>
struct syntax {
    using ctisel_syntax = syntax;
};

template <word Kind, class... Children>
using list_word = syntax<Kind, void, Children...>;

template <word Kind, auto Value, class... Children>
using number_word = syntax<Kind, numbers<0, static_cast<std::int64_t>(Value)>, Children...>;

/// One of a family of words that share a kind.
template <word Kind, auto Which, std::int64_t Value = 0, class... Children>
using family_word = syntax<Kind, numbers<static_cast<std::int64_t>(Which), Value>, Children...>;

template <word Kind, fixed_string... Strings>
using strings_word = list_word<Kind, syntax<word::string, letters<Strings>>...>;

/// Base of whatever users derive a named struct from. The derived struct's implicit constructor
/// evaluates the default arguments, so they give the user's own file and line.
template <class Syntax>
struct declaration {
    using ctisel_syntax = Syntax;
    location ctisel_place;

    constexpr explicit declaration(const char* file = __builtin_FILE(), int line = __builtin_LINE())
        : ctisel_place{file, line} {}
};

} // namespace ctisel::inline v1::detail
