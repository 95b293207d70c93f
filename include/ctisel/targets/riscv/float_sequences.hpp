// The float operations that take more than one instruction of F and D.
#pragma once

#include <ctisel/targets/riscv/floats.hpp>
#include <ctisel/targets/riscv/library.hpp>

namespace ctisel::inline v1::riscv {

// clang-format off
template <class T, class A, class B> using ordered = emit<AND<isa_of<T>>, emit<FEQ<T>, A, A>, emit<FEQ<T>, B, B>>;

/// The instruction ignores a NaN, so the sum stands in for it if either operand is one.
template <class T, template <class...> class Extreme, template <class> class Step, class A = rs1<T>, class B = rs2<T>>
struct extreme_or_nan : rule<Extreme<A, B>,
    emit<FSELECT<T>, is_nonzero<isa_of<T>, ordered<T, A, B>>, emit<Step<T>, A, B>, emit<FADD<T>, A, B>>> {};

template <class X, int N> using power_as_single = emit<FMV_FROM_X<float32<X>>, li<X, lit<(127 + N) << 23>>>;

/// Names "big", from which on every float is whole. Adding it to a smaller one rounds the fraction away.
template <class T, class X = isa_of<T>>
using name_whole_size = std::conditional_t<bits_of<T> == 32,
    let<"big", FMV_FROM_X<T>, li<X, lit<(127 + 23) << 23>>>, let<"big", FCVT_D_S<X>, power_as_single<X, 52>>>;

/// Names the magnitude "size", and its nearest whole number "nearest". A signalling NaN becomes quiet.
template <class T, class Size = temp<"size">, class Big = temp<"big">, class Sum = emit<FADD<T>, Size, Big>>
using round_magnitude = group<name_whole_size<T>, let<"size", FSGNJX<T>, rs1<T>, rs1<T>>,
    let<"nearest", FSELECT<T>, is_zero<isa_of<T>, emit<FLE<T>, Big, Size>>, emit<FSUB<T>, Sum, Big>, Size>>;

template <class T, class Value>      using from_int32  = emit<FCVT_FROM_SIGNED<T, int32<isa_of<T>>>, Value>;
template <class T, class A, class B> using one_if_less = from_int32<T, emit<FLT<T>, A, B>>;

template <class T, template <class...> class Round, class Value, class... Steps>
struct round_by_adding : rule<Round<rs1<T>>, round_magnitude<T>, Steps..., emit<FSGNJ<T>, Value, rs1<T>>> {};

template <class T, class A = rs1<T>, class Nearest = temp<"nearest">, class Signed = temp<"signed">,
          class Sign = let<"signed", FSGNJ<T>, Nearest, A>>
using roundings = rules<
    round_by_adding<T, op::fnearest, Nearest>,
    round_by_adding<T, op::ftrunc, emit<FSUB<T>, Nearest, one_if_less<T, temp<"size">, Nearest>>>,
    round_by_adding<T, op::ffloor, emit<FSUB<T>, Signed, one_if_less<T, A, Signed>>, Sign>,
    round_by_adding<T, op::fceil,  emit<FADD<T>, Signed, one_if_less<T, Signed, A>>, Sign>>;

template <class X, class T = float32<X>, class K = constant<T>>
using single_constants = rules<lowered<lit<0, f32>, emit<FMV_FROM_X<T>, zero>>,
                               lowered<K,           emit<FMV_FROM_X<T>, li<X, lower_word<K>>>>>;

/// Most doubles that people write have a lower word of zeros.
template <class X, class T = float64<X>, class K = constant<T>,
          class Round = constant<T, where<op::eq<lower_word<self>, lit<0>>>>>
using double_constants = rules<lowered<lit<0, f64>, from_int32<T, zero>>,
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
    library_call<routine<joined<"__float",   int_mode<W>, float_mode<T>>, op::sint_to_float, T, W, 1>>,
    library_call<routine<joined<"__floatun", int_mode<W>, float_mode<T>>, op::uint_to_float, T, W, 1>>,
    library_call<routine<joined<"__fix",     float_mode<T>, int_mode<W>>, op::float_to_sint, W, T, 1>>,
    library_call<routine<joined<"__fixuns",  float_mode<T>, int_mode<W>>, op::float_to_uint, W, T, 1>>>;

template <class T, class Load, class Store, class X = isa_of<T>, class A = rs1<T>>
using hard_float = group<float_instructions<T>, Load, Store,
    lowered<op::fneg<A>, emit<FSGNJN<T>, A, A>>, lowered<op::fabs<A>, emit<FSGNJX<T>, A, A>>,
    extreme_or_nan<T, op::fmin, FMIN>, extreme_or_nan<T, op::fmax, FMAX>,
    adopts<types<type_of<T>>, library::fgt_by_mirror, library::fge_by_mirror, library::fne_by_opposite, library::funordered_by_feq>,
    tested<op::funordered<A, A>, is_zero<X, emit<FEQ<T>, A, A>>>,
    roundings<T>, on_rv32<X, library_conversions<T, wide<X>>>>;
// clang-format on

template <class X>
using f_extension = group<hard_float<float32<X>, FLW<X>, FSW<X>>, single_constants<X>>;

template <class X>
using d_extension = group<hard_float<float64<X>, FLD<X>, FSD<X>>, FCVT_S_D<X>, FCVT_D_S<X>,
                          double_constants<X>, on_rv32<X, pair_bitcasts<X>>>;

} // namespace ctisel::inline v1::riscv
