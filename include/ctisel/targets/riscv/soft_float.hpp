// Floats in integer registers, for the types that F and D do not hold.
#pragma once

#include <ctisel/targets/riscv/float_sequences.hpp>

namespace ctisel::inline v1::riscv {

// clang-format off
template <class To, class From>
struct reinterpret : rule<op::bitcast<type_of<To>, rs1<From>>,
    spread<yield, list_of<typename kind<To>::read>, parts_of_value<From, rs1<From>>>> {};

template <class W, class Top = top_bit<W>, class Sign = lit<bits_of<W> == 32 ? INT32_MIN : INT64_MIN>>
using sign_alone = lowered<op::bit_and<rs1<W>, Sign>, as<W, emit<SLLI<W>, emit<SRLI<W>, rs1<W>, Top>, Top>>>;

template <class T, class X = isa_of<T>>
using soft = group<constants_of<T>, accesses_of<T>, reinterpret<T, integer_of<T>>, reinterpret<integer_of<T>, T>,
    std::conditional_t<is_pair<T>, adopts<types<f64>, library::select_by_bits>, select_between<T>>,
    adopts<types<type_of<T>>, library::fneg_by_bits, library::fabs_by_bits, library::fcopysign_by_bits,
           sign_alone<std::conditional_t<is_pair<T>, X, integer_of<T>>>>,
    library_calls<T, T, group<>, library::fadd_by_call, library::fsub_by_call, library::fmul_by_call,
        library::fdiv_by_call, library::fsqrt_by_call, library::fmin_by_call, library::fmax_by_call,
        library::ffloor_by_call, library::fceil_by_call, library::ftrunc_by_call, library::fnearest_by_call,
        library::feq_by_call, library::flt_by_call, library::fle_by_call, library::funordered_by_call>,
    comparisons_by_others<T>,
    library_conversions<T, int32<X>>, library_conversions<T, int64<X>>>;

template <class X, class S = float32<X>, class T = float64<X>>
using soft_floats = group<without<X, F, soft<S>>, without<X, D, soft<T>,
    library_calls<T, S, group<>, library::fpromote_by_call>, library_calls<S, T, group<>, library::fdemote_by_call>>>;
// clang-format on

} // namespace ctisel::inline v1::riscv
