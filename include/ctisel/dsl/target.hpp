// Targets, and the groups that they are assembled from.
#pragma once

#include <ctisel/dsl/syntax.hpp>

namespace ctisel::inline v1::dsl {

/// Register classes, types, operations and features need no listing: the members lead to them.
template <class... Attributes>
using target = detail::declaration<detail::list_word<detail::word::target, Attributes...>>;

/// Instructions, forms, rules, register classes and further groups, in any mix.
template <class... Members>
using group = detail::list_word<detail::word::group, Members...>;

/// Groups under names that say what they hold.
template <class... Members>
using instructions = group<Members...>;
template <class... Members>
using forms = group<Members...>;
template <class... Members>
using rules = group<Members...>;

/// `family<ADD, w32, w64>` is `group<ADD<w32>, ADD<w64>>`.
template <template <class> class Member, class... Parameters>
using family = group<Member<Parameters>...>;

/// Starts from everything in another target.
template <class... Base>
using extends = detail::list_word<detail::word::extends, Base...>;

/// Drops inherited members. Inherited rules that emit a dropped instruction use the one of the
/// same name that replaces it.
template <class... Members>
using removes = detail::list_word<detail::word::removes, Members...>;

/// Declares legal every well-typed use of the `operations` on the `types`. `results` and `takes`
/// fix the leading results' and operands' types, such as an address's:
///
///     legal<operations<op::load, op::store>, takes<i64>, types<i32, i64, f64>>
///     legal<operations<op::zext>, results<i64>, takes<i32>>
template <class... OperationsAndTypes>
using legal = detail::list_word<detail::word::legal, OperationsAndTypes...>;
template <template <class...> class... Operations>
using operations = detail::list_word<detail::word::operations, Operations<>...>;
template <class... Types>
using types = detail::list_word<detail::word::types, Types...>;

/// Keeps only what an IR with these `operations` and `types` can reach. Either may be left out.
/// Instructions and forms among the arguments are kept too, for code that no rule emits.
///
///     restricted_to<operations<op::add, op::slt, op::branch, op::ret>, types<i1, i32>>
template <class... OperationsAndTypes>
using restricted_to = detail::list_word<detail::word::restricted_to, OperationsAndTypes...>;

/// Asks for the checks that came after release 0.1, which is edition 1. The newest is 2. A target
/// that extends this one has to ask for itself.
template <unsigned Number>
using edition = detail::number_word<detail::word::edition, Number>;

/// Says that the target's own tests `verify` it, so `select` and `compile` need not do so in every
/// program. A target that extends this one is checked as usual.
using already_verified = detail::list_word<detail::word::already_verified>;

/// For a target that selects every operation on `i32`. `compile` then also takes `i8` and `i16`,
/// and reduces products and quotients by constants. A unit that only selects or verifies pays
/// nothing.
using legalized_by_compile = detail::list_word<detail::word::legalized_by_compile>;

/// A flag that is neither declared nor inferable becomes: no load, no store, has side effects.
using guess_flags = detail::list_word<detail::word::guess_flags>;

} // namespace ctisel::inline v1::dsl
