// A declaration's attributes as types, for hooks and reflection. All else reads them as terms.
#pragma once

#include <boost/mp11/algorithm.hpp>
#include <ctisel/model/lower.hpp>

namespace ctisel::inline v1::detail {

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

template <word Kind, auto Which = 0>
struct has_kind {
    template <class Member>
    using fn =
        mp::mp_bool<term_of<Member>.kind == Kind && term_of<Member>.which == unsigned(Which)>;
};

template <class Owner, word Kind>
using attributes_of_kind = mp::mp_copy_if_q<attributes_of<Owner>, has_kind<Kind>>;

} // namespace ctisel::inline v1::detail
