// A target's declarations as Boost.Hana tuples of types, for users' own metaprograms.
#pragma once

#include <boost/hana/tuple.hpp>
#include <boost/hana/type.hpp>
#include <boost/mp11/algorithm.hpp>
#include <boost/mp11/bind.hpp>
#include <boost/mp11/list.hpp>
#include <ctisel/model/lower.hpp>
#include <ctisel/sched/model/grammar.hpp>
#include <type_traits>

namespace ctisel::inline v1 {
namespace detail::inspection {

namespace mp = boost::mp11;

template <class Member>
constexpr auto open_groups();

template <class Member>
using opened = decltype(open_groups<Member>());

template <class Owner>
using attributes_of = mp::mp_flatten<mp::mp_transform<opened, typename traits_of<Owner>::children>>;

template <class Member>
constexpr auto open_groups() {
    if constexpr (declares<Member, word::group>) {
        return attributes_of<Member>();
    } else {
        return mp::mp_list<Member>();
    }
}

template <word Kind, sched_word SchedKind = sched_word::none>
struct has_kind {
    template <class Member>
    using fn = std::bool_constant<term_of<Member>.kind == Kind &&
                                  sched_kind(term_of<Member>) == SchedKind>;
};

/// What the target's attributes of one kind list.
template <class Target, word Kind>
using listed_in = mp::mp_flatten<
    mp::mp_transform<attributes_of, mp::mp_copy_if_q<attributes_of<Target>, has_kind<Kind>>>>;

template <class Target>
constexpr auto collect_members();

template <class Target>
using all_members = decltype(collect_members<Target>());

template <class Target>
constexpr auto collect_members() {
    using inherited =
        mp::mp_flatten<mp::mp_transform<all_members, listed_in<Target, word::extends>>>;
    using is_removed = mp::mp_bind_front<mp::mp_contains, listed_in<Target, word::removes>>;
    return mp::mp_append<mp::mp_remove_if_q<inherited, is_removed>, attributes_of<Target>>();
}

template <class... Members>
constexpr auto as_hana_types(mp::mp_list<Members...> /*members*/) {
    return boost::hana::tuple_t<Members...>;
}

template <class Target, class Kind>
constexpr auto member_types() {
    return as_hana_types(mp::mp_copy_if_q<all_members<Target>, Kind>());
}

} // namespace detail::inspection

/// Each is a `boost::hana::tuple` of `boost::hana::type`s, in declaration order with inherited
/// members first. `info`, `opcode_of`, `processor_of` and `timing_of` take the types.
template <class Target>
inline constexpr auto instruction_types =
    detail::inspection::member_types<Target,
                                     detail::inspection::has_kind<detail::word::instruction>>();

template <class Target>
inline constexpr auto form_types =
    detail::inspection::member_types<Target, detail::inspection::has_kind<detail::word::form>>();

template <class Target>
inline constexpr auto rule_types =
    detail::inspection::member_types<Target, detail::inspection::has_kind<detail::word::rule>>();

template <class Target>
inline constexpr auto processor_types = detail::inspection::member_types<
    Target,
    detail::inspection::has_kind<detail::word::scheduling, detail::sched_word::processor>>();

} // namespace ctisel::inline v1
