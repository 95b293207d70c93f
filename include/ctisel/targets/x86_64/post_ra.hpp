// What `finalize` does on x86-64: it folds reloads into their users, and loads floats from a pool.
#pragma once

#include <ctisel/post_ra.hpp>
#include <ctisel/targets/shared/float_pool.hpp>
#include <ctisel/targets/x86_64/control.hpp>
#include <ctisel/targets/x86_64/floats.hpp>

namespace ctisel::inline v1::x86_64 {

// clang-format off
template <class W> using reloaded = emit<MOVrm<W>, rb<W>, mem>;

/// Folding saves bytes, and next to no time.
template <class Row, class W>
struct folded_reload : post_ra::peephole<post_ra::for_size,
    post_ra::replaces<reloaded<W>, emit<ALUrr<Row, W>, ra<W>, ra<W>, rb<W>>>,
    emit<ALUrm<Row, W>, ra<W>, ra<W>, mem>> {};

template <class W>
struct compared_reload : post_ra::peephole<post_ra::for_size,
    post_ra::replaces<reloaded<W>, emit<CMPrr<W>, ra<W>, rb<W>>>, emit<CMPrm<W>, ra<W>, mem>> {};

template <class W>
using folded_reloads = group<folded_reload<ADD, W>, folded_reload<OR, W>, folded_reload<AND, W>, folded_reload<SUB, W>,
                             folded_reload<XOR, W>, compared_reload<W>>;

using shared::constant_pools;

template <class F>
struct pooled_float : instruction<shared::addition<"POOL", "CONSTANT", F::suffix>,
    assembly<"mov", F::letters, " $rd, =$k">, computes<F, any_constant<F>>, needs<constant_pools>,
    bytes<8 + F::bits / 8>, cycles<2>> {};

template <class F>
struct pool_load : instruction<shared::addition<"POOL", "LOAD", F::suffix>,
    assembly<"mov", F::letters, " $rd, [rip + $to]">, operands<rd<F>, destination>, may_load<>, may_store<false>,
    has_side_effects<false>, bytes<8>, encoding<unit<8, field<7, 0, lit<F::prefix>>>,
        rex<lit<0>, rd<F>, lit<0>, lit<0>>, unit<16, field<15, 0, lit<0x100F>>>,
             modrm<lit<0>, rd<F>, lit<5>>, signed_unit<32, op::sub<destination, next_instruction>>>> {};

template <class F>
using float_pool = group<pooled_float<F>, pool_load<F>, shared::pool_entry<F>>;
template <class F>
using in_pool = post_ra::pooled<pooled_float<F>, pool_load<F>, shared::pool_entry<F>, 1U << 30U>;

/// A scalar load needs no alignment.
struct literals : post_ra::constant_pool<needs<constant_pools>, post_ra::skipped_by<JMP>, in_pool<ss>, in_pool<sd>> {};

using after_allocation = group<folded_reloads<w32>, folded_reloads<w64>, float_pool<ss>, float_pool<sd>, literals>;
// clang-format on

} // namespace ctisel::inline v1::x86_64
