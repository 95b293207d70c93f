// The architecture's options, and a configuration of them.
#pragma once

#include <ctisel/dsl.hpp>
#include <ctisel/targets/shared/words.hpp>
#include <type_traits>

namespace ctisel::inline v1::arm {

using namespace dsl;
using shared::provided;

// These are fixed by a configuration.
struct thumb2 : feature<> {}; ///< The 32-bit instructions of ARMv7-M.
struct dsp : feature<> {};    ///< Those that ARMv7E-M adds.
struct single_precision : feature<> {};
struct double_precision : feature<> {};
struct hard_float : feature<> {}; ///< Calls pass floats in float registers.

/// This one is chosen for each function. It promises that every access is aligned to its size, or
/// else to four bytes. Without it, the instructions that would fault on others are not used.
struct aligned_accesses : feature<> {};

/// A configuration, such as `struct armv7m : isa<thumb2> {};`.
template <class... Features>
struct isa {
    template <class Feature>
    static constexpr bool lists = (std::is_same_v<Feature, Features> || ...);

    static_assert(lists<thumb2> || sizeof...(Features) == 0,
                  "ctisel[feature-conflict]: every other option needs thumb2; list that too");
    static_assert(
        lists<single_precision> || !(lists<double_precision> || lists<hard_float>),
        "ctisel[feature-conflict]: double_precision and hard_float need single_precision");
};

template <class X, class Feature>
inline constexpr bool has = X::template lists<Feature>;

template <class X, class Feature, class... Members>
using with = provided<has<X, Feature>, Members...>;
template <class X, class Feature, class... Members>
using without = provided<!has<X, Feature>, Members...>;

} // namespace ctisel::inline v1::arm
