// Rules: a source pattern, and what to emit for it.
#pragma once

#include <ctisel/dsl/syntax.hpp>

namespace ctisel::inline v1::detail {

/// Keeps a user's function object out of the lowering, which only takes DSL words.
template <class Function>
struct hook;

} // namespace ctisel::inline v1::detail

namespace ctisel::inline v1::dsl {

/// The source pattern comes first. The `emit`s run in the order written, and the last one gives
/// the result unless a `yield` does. A source that is a lone `in` makes a chain rule.
template <class... SourceThenAttributes>
using rule = detail::declaration<detail::list_word<detail::word::rule, SourceThenAttributes...>>;

/// An instruction or a form, then one argument for each of its inputs: an operand of the source,
/// a `temp`, a `reg`, a nested `emit`, or an expression over immediates.
template <class... InstructionThenArguments>
using emit = detail::list_word<detail::word::emit, InstructionThenArguments...>;

/// Inside an `emit`: names its outputs, for later use as `temp`s.
template <fixed_string... Names>
using into = detail::strings_word<detail::word::into, Names...>;
template <fixed_string Name>
using temp = detail::syntax<detail::word::temp, detail::letters<Name>>;

/// The halves of a value whose class is `pairs_of` another, or `joins` its registers.
template <class... Pair>
using low = detail::family_word<detail::word::half, 0, 0, Pair...>;
template <class... Pair>
using high = detail::family_word<detail::word::half, 1, 0, Pair...>;

/// States the results. A register class before a value says that the value's register also holds
/// the result in that class; a class of pairs takes two values, low then high. A class that
/// `joins` may take its halves likewise, or their halves.
template <class... Results>
using yield = detail::list_word<detail::word::yield, Results...>;

/// Lets the rule fold a volatile access.
using folds_volatile = detail::list_word<detail::word::folds_volatile>;

/// The rule matches only if `Hook{}(captures)` or `Hook{}(captures, ir)` is true. The effects
/// count as the source's, for a hook that recognises more than the pattern shows.
template <class Hook, class... Effects>
using when = detail::list_word<detail::word::guard_hook, detail::hook<Hook>, Effects...>;

/// Binds `temp<Name>` to the immediate that `Hook{}(captures)` or `Hook{}(captures, ir)` returns.
template <fixed_string Name, class Hook>
using compute =
    detail::syntax<detail::word::compute_hook, detail::letters<Name>, detail::hook<Hook>>;

/// `Hook{}(captures, emitter)` emits the whole result and returns the register that holds it.
/// The attributes are that register's class, if there is a result, and the hook's effects.
template <class Hook, class... Attributes>
using emit_with = detail::list_word<detail::word::emit_hook, detail::hook<Hook>, Attributes...>;

} // namespace ctisel::inline v1::dsl
