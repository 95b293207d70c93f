// The float operations that take more than one instruction of F and D.
#pragma once

#include <ctisel/targets/riscv/floats.hpp>
#include <ctisel/targets/riscv/library.hpp>

namespace ctisel::inline v1::riscv {

// clang-format off
/// The instruction ignores a NaN, so the sum stands in for it if either operand is one.
template <class T, template <class...> class Extreme, template <class> class Step, class A = rs1<T>, class B = rs2<T>>
struct extreme_or_nan : rule<Extreme<A, B>, emit<FSELECT<T>,
    is_nonzero<isa_of<T>, emit<AND<isa_of<T>>, emit<FEQ<T>, A, A>, emit<FEQ<T>, B, B>>>,
    emit<Step<T>, A, B>, emit<FADD<T>, A, B>>> {};

template <class X, class T = float32<X>, class K = constant<T>>
using single_constants = rules<lowered<lit<0, f32>, emit<FMV_FROM_X<T>, zero>>,
                               lowered<K,           emit<FMV_FROM_X<T>, li<X, lower_word<K>>>>>;

/// Most doubles that people write have a lower word of zeros.
template <class X, class T = float64<X>, class K = constant<T>,
          class Round = constant<T, where<op::eq<lower_word<self>, lit<0>>>>>
using double_constants = rules<lowered<lit<0, f64>, emit<FCVT_FROM_X<T, int32<X>>, zero>>,
    on_rv64<X, lowered<Round, emit<FMV_FROM_X<T>, emit<SLLI<X>, li<X, upper_word<K>>, lit<32>>>>,
               lowered<K,     emit<FMV_FROM_X<T>, li64<X, K>>>>,
    on_rv32<X, lowered<Round, emit<JOIN_DOUBLE<X>, zero, li<X, upper_word<K>>>>,
               lowered<K,     emit<JOIN_DOUBLE<X>, li<X, lower_word<K>>, li<X, upper_word<K>>>>>>;

template <class X, class P = wide<X>, class T = float64<X>, class Halves = as<P, temp<"low">, temp<"high">>>
using pair_bitcasts = rules<
    lowered<op::bitcast<f64, rs1<P>>, emit<JOIN_DOUBLE<X>, low<rs1<P>>, high<rs1<P>>>>,
    lowered<op::bitcast<i64, rs1<T>>, emit<SPLIT_DOUBLE<X>, into<"low", "high">, rs1<T>>, Halves>>;

template <class T, class W>
using library_conversions = group<
    library_calls<T, W, group<>, library::sint_to_float_by_call, library::uint_to_float_by_call>,
    library_calls<W, T, group<>, library::float_to_sint_by_call, library::float_to_uint_by_call>>;

template <class T, class... More>
using comparisons_by_others =
    adopts<types<type_of<T>>, library::fgt_by_mirror, library::fge_by_mirror, library::fne_by_opposite, More...>;

/// The rounding needs 2^52, which takes the least as an `f32`.
template <class X>
using two_to_the_52 = lowered<lit<(1023LL + 52) << 52, f64>, cycles<1>,
                              emit<FCVT_D_S<X>, emit<FMV_FROM_X<float32<X>>, li<X, lit<(127 + 52) << 23>>>>>;

template <class T, class Load, class Store, class X = isa_of<T>, class A = rs1<T>>
using hard_float = group<float_instructions<T>, Load, Store,
    lowered<op::fneg<A>, emit<FSGNJN<T>, A, A>>, lowered<op::fabs<A>, emit<FSGNJX<T>, A, A>>,
    extreme_or_nan<T, op::fmin, FMIN>, extreme_or_nan<T, op::fmax, FMAX>,
    comparisons_by_others<T, library::funordered_by_feq>, tested<op::funordered<A, A>, is_zero<X, emit<FEQ<T>, A, A>>>,
    adopts<types<type_of<T>>, library::roundings, provided<bits_of<T> == 64, two_to_the_52<X>>>,
    on_rv32<X, library_conversions<T, wide<X>>>>;
// clang-format on

template <class X>
using f_extension = group<hard_float<float32<X>, FLW<X>, FSW<X>>, single_constants<X>>;

template <class X>
using d_extension = group<hard_float<float64<X>, FLD<X>, FSD<X>>, FCVT_S_D<X>, FCVT_D_S<X>,
                          double_constants<X>, on_rv32<X, pair_bitcasts<X>>>;

} // namespace ctisel::inline v1::riscv
