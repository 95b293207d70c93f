// Finds the rules of a target that have C++ hooks. Only these are still needed as types.
#pragma once

#include <array>
#include <cstddef>
#include <ctisel/model/attribute_types.hpp>
#include <utility>

namespace ctisel::inline v1::detail {

template <class Declaration, std::size_t Alternative>
struct hooked_rule {
    using declaration = Declaration;
    static constexpr const rule_model& model = term_of<Declaration>.rules.items[Alternative];
};

template <class Declaration, std::size_t... Alternative>
mp::mp_list<hooked_rule<Declaration, Alternative>...>
    each_alternative(std::index_sequence<Alternative...>);

template <class Member>
constexpr auto find_hooked();

template <class Member>
using hooked_in = decltype(find_hooked<Member>());

template <class Member>
constexpr auto find_hooked() {
    constexpr const term& lowered = term_of<Member>;
    if constexpr ((lowered.summary & has_hooks) == 0 || lowered.kind == word::removes) {
        return mp::mp_list<>();
    } else if constexpr (lowered.kind == word::target || lowered.kind == word::group ||
                         lowered.kind == word::extends) {
        return mp::mp_flatten<mp::mp_transform<hooked_in, typename traits_of<Member>::children>>();
    } else {
        constexpr std::size_t count = has_hook_attribute(lowered) ? lowered.rules.size : 0;
        return decltype(each_alternative<Member>(std::make_index_sequence<count>()))();
    }
}

template <class... Hooked>
constexpr auto models_of(mp::mp_list<Hooked...> /*rules*/) {
    return std::array<const rule_model*, sizeof...(Hooked)>{&Hooked::model...};
}

} // namespace ctisel::inline v1::detail
