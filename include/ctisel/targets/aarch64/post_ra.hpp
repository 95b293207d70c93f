// What `finalize` does on AArch64: it pairs the accesses to the stack, and loads floats from a
// pool.
#pragma once

#include <ctisel/post_ra.hpp>
#include <ctisel/targets/aarch64/control.hpp>
#include <ctisel/targets/aarch64/floats.hpp>
#include <ctisel/targets/aarch64/memory.hpp>
#include <ctisel/targets/shared/float_pool.hpp>

namespace ctisel::inline v1::aarch64 {

// clang-format off
using pair_offset = imm<"offset", i64, range<0, 504>, multiple_of<8>>;
using first_of_pair  = op::add<base, pair_offset>;
using second_of_pair = op::add<first_of_pair, lit<8>>;

template <class W> using rd2 = out<"rd2", typename W::written>;
template <class W> using rt2 = zero_or<"rt2", W>;

template <class W, fixed_string Loads, class Rt, class Rt2>
using pair_word = encoded_as<bits<2, lit<W::is_float ? 0b01 : 0b10>>, binary<"101">, bits<1, lit<W::is_float>>,
                             binary<"010">, binary<Loads>, bits<7, op::lshr<pair_offset, lit<3>>>, Rt2, base, Rt>;

template <class W>
struct load_pair : instruction<shared::addition<"PAIR", "LDP", W::suffix>, assembly<"ldp $rd, $rd2, [$base, #$offset]">,
    cycles<3>, meaning<set<rd<W>, op::load<type_of<W>, first_of_pair>>,
    set<rd2<W>, op::load<type_of<W>, second_of_pair>>>, pair_word<W, "1", rd<W>, rd2<W>>> {};

template <class W>
struct store_pair : instruction<shared::addition<"PAIR", "STP", W::suffix>,
    assembly<"stp $rt, $rt2, [$base, #$offset]">, operands<base, pair_offset, rt<W>, rt2<W>>,
    meaning<op::store<first_of_pair, rt<W>>, op::store<second_of_pair, rt2<W>>>,
    pair_word<W, "0", rt<W>, rt2<W>>> {};

// Only the stack is sure to be no device's registers, whose accesses must stay apart.
using slot_offset = imm<"offset", i64>;
using lower_slot = emit<at_offset<3>, stack_top, slot_offset>;
using upper_slot = emit<at_offset<3>, stack_top, op::add<slot_offset, lit<8>>>;

template <class W>
struct paired_reloads : post_ra::peephole<
    post_ra::replaces<emit<LDR<W>, rd<W>, lower_slot>, emit<LDR<W>, rd2<W>, upper_slot>>,
    emit<load_pair<W>, rd<W>, rd2<W>, stack_top, slot_offset>> {};
template <class W>
struct paired_spills : post_ra::peephole<
    post_ra::replaces<emit<STR<W>, lower_slot, rt<W>>, emit<STR<W>, upper_slot, rt2<W>>>,
    emit<store_pair<W>, stack_top, slot_offset, rt<W>, rt2<W>>> {};

template <class W> using paired_accesses = group<load_pair<W>, store_pair<W>, paired_reloads<W>, paired_spills<W>>;

using shared::constant_pools;

template <class F>
struct pooled_float : instruction<shared::addition<"POOL", "CONSTANT", F::suffix>, assembly<"ldr $rd, =$k">,
    computes<F, any_constant<F>>, needs<constant_pools>, bytes<4 + F::width / 8>, cycles<3>, priority<-1>> {};

template <class F>
struct pool_load : instruction<shared::addition<"POOL", "LOAD", F::suffix>, assembly<"ldr $rd, $to">, cycles<3>,
    operands<rd<F>, destination>, may_load<>, may_store<false>, has_side_effects<false>,
    encoded_as<bits<2, lit<F::width == 64>>, binary<"011100">, words_to<19, destination>, rd<F>>> {};

template <class F> using float_pool = group<pooled_float<F>, pool_load<F>, shared::pool_entry<F>>;
template <class F>
using in_pool = post_ra::pooled<pooled_float<F>, pool_load<F>, shared::pool_entry<F>, (1U << 20U) - 4>;

/// The code's own alignment is enough for these loads.
struct literals : post_ra::constant_pool<needs<constant_pools>, post_ra::skipped_by<B>, in_pool<fp32>,
    in_pool<fp64>> {};

using after_allocation = group<paired_accesses<w64>, paired_accesses<fp64>, float_pool<fp32>, float_pool<fp64>,
    literals>;
// clang-format on

} // namespace ctisel::inline v1::aarch64
