// A target's declarations as Boost.Hana tuples of types, for users' own metaprograms.
#pragma once

#include <boost/hana/tuple.hpp>
#include <boost/hana/type.hpp>
#include <boost/mp11/bind.hpp>
#include <ctisel/model/attribute_types.hpp>
#include <ctisel/sched/model/grammar.hpp>

namespace ctisel::inline v1 {
namespace detail::inspection {

/// What the target's attributes of one kind list.
template <class Target, word Kind>
using listed_in = mp::mp_flatten<mp::mp_transform<attributes_of, attributes_of_kind<Target, Kind>>>;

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

template <class Target, word Kind, auto Which = 0>
inline constexpr auto member_types =
    as_hana_types(mp::mp_copy_if_q<all_members<Target>, has_kind<Kind, Which>>());

} // namespace detail::inspection

/// Each is a `boost::hana::tuple` of `boost::hana::type`s, in declaration order with inherited
/// members first. `info`, `opcode_of`, `processor_of` and `timing_of` take the types.
template <class Target>
inline constexpr auto instruction_types =
    detail::inspection::member_types<Target, detail::word::instruction>;

template <class Target>
inline constexpr auto form_types = detail::inspection::member_types<Target, detail::word::form>;

template <class Target>
inline constexpr auto rule_types = detail::inspection::member_types<Target, detail::word::rule>;

template <class Target>
inline constexpr auto processor_types =
    detail::inspection::member_types<Target, detail::word::scheduling,
                                     detail::sched_word::processor>;

} // namespace ctisel::inline v1
