// The words for a target that loads floats from a pool only where the code will be finalized.
#pragma once

#include <ctisel/targets/shared/words.hpp>

namespace ctisel::inline v1::shared {

/// `compile` turns it on. Code that is selected with it must go through `finalize`.
struct constant_pools : feature<> {};

// clang-format off
/// The bits of a float of the size `F`, as data.
template <class F, class K = any_constant<F>>
struct pool_entry : instruction<addition<"POOL", "ENTRY", F::suffix>, no_effects, operands<K>, bytes<F::bits / 8>,
    std::conditional_t<F::bits == 32,
        group<assembly<".long ($k) & 0xffffffff">, encoding<unit<32, field<31, 0, slice<K, 31, 0>>>>>,
        group<assembly<".quad $k">,                encoding<unit<64, signed_field<63, 0, K>>>>>> {};
// clang-format on

} // namespace ctisel::inline v1::shared
