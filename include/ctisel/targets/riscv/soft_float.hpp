// Floats in integer registers, for the types that F and D do not hold.
#pragma once

#include <ctisel/targets/riscv/float_sequences.hpp>

namespace ctisel::inline v1::riscv {

// clang-format off
// The comparison routines promise only how their result compares with zero.
template <std::int64_t Lowest, std::int64_t Count>
using some_int = op::add<lit<Lowest>, op::urem<op::undefined<i32>, lit<Count>>>;

using some_negative    = some_int<INT32_MIN, 0x80000000>;
using some_nonpositive = some_int<INT32_MIN, 0x80000001>;
using some_natural     = some_int<0,         0x80000000>;
using some_positive    = some_int<1,         0x7FFFFFFF>;
using some_nonzero     = some_int<1,         0xFFFFFFFF>;

template <template <class...> class Predicate, class Yes, class No>
using outcome = fragment<op::select<Predicate<arg<0>, arg<1>>, Yes, No>>;

template <class...> struct zero_if_equal        : outcome<op::feq,        lit<0>,           some_nonzero> {};
template <class...> struct negative_if_less     : outcome<op::flt,        some_negative,    some_natural> {};
template <class...> struct positive_if_beyond   : outcome<op::fle,        some_nonpositive, some_positive> {};
template <class...> struct nonzero_if_unordered : outcome<op::funordered, some_nonzero,     lit<0>> {};

template <class T, fixed_string Stem, template <class...> class Outcome>
using comparison_routine = routine<joined<"__", Stem, float_mode<T>, "2">, Outcome, int32<isa_of<T>>, T>;

template <class X, class Source, class Routine, class Truth>
struct compared_by_calling : rule<Source, typename Routine::template call<"order">, as_truth<X, Truth>> {};

template <class T, class X = isa_of<T>, class A = rs1<T>, class B = rs2<T>, class Order = temp<"order">,
          class Equal = comparison_routine<T, "eq", zero_if_equal>,
          class Less = comparison_routine<T, "lt", negative_if_less>,
          class AtMost = comparison_routine<T, "le", positive_if_beyond>,
          class Unordered = comparison_routine<T, "unord", nonzero_if_unordered>>
using soft_comparisons = group<
    typename Equal::callee, typename Less::callee, typename AtMost::callee, typename Unordered::callee,
    compared_by_calling<X, op::feq<A, B>,        Equal,     seqz<X, Order>>,
    compared_by_calling<X, op::fne<A, B>,        Equal,     snez<X, Order>>,
    compared_by_calling<X, op::flt<A, B>,        Less,      emit<SLTI<X>, Order, lit<0>>>,
    compared_by_calling<X, op::fle<A, B>,        AtMost,    emit<SLTI<X>, Order, lit<1>>>,
    compared_by_calling<X, op::funordered<A, B>, Unordered, snez<X, Order>>>;

template <class T, fixed_string Stem, template <class...> class Operation>
using soft_arithmetic = library_call<routine<joined<"__", Stem, float_mode<T>, "3">, Operation, T>>;

template <class T, fixed_string Name, template <class...> class Operation, unsigned Count = 1>
using from_libm = std::conditional_t<bits_of<T> == 32, library_call<routine<joined<Name, "f">, Operation, T, T, Count>>,
                                                       library_call<routine<Name, Operation, T, T, Count>>>;

template <class To, class From>
struct reinterpret : rule<op::bitcast<type_of<To>, rs1<From>>,
    spread<yield, list_of<typename kind<To>::read>, parts_of_value<From, rs1<From>>>> {};

template <class W, class Top = top_bit<W>, class Sign = lit<INT64_MIN / (bits_of<W> == 32 ? 0x100000000 : 1)>>
using sign_alone = lowered<op::bit_and<rs1<W>, Sign>, as<W, emit<SLLI<W>, emit<SRLI<W>, rs1<W>, Top>, Top>>>;

template <class T, class X = isa_of<T>>
using soft = group<constants_of<T>, accesses_of<T>, soft_comparisons<T>, provided<!is_pair<T>, select_between<T>>,
    adopts<types<type_of<T>>, library::fneg_by_bits, library::fabs_by_bits, library::fcopysign_by_bits,
           library::fgt_by_mirror, library::fge_by_mirror, provided<is_pair<T>, library::select_by_bits>,
           sign_alone<std::conditional_t<is_pair<T>, X, integer_of<T>>>>,
    reinterpret<T, integer_of<T>>, reinterpret<integer_of<T>, T>,
    soft_arithmetic<T, "add", op::fadd>, soft_arithmetic<T, "sub", op::fsub>,
    soft_arithmetic<T, "mul", op::fmul>, soft_arithmetic<T, "div", op::fdiv>,
    from_libm<T, "sqrt", op::fsqrt>,   from_libm<T, "floor", op::ffloor>, from_libm<T, "ceil", op::fceil>,
    from_libm<T, "trunc", op::ftrunc>, from_libm<T, "rint", op::fnearest>,
    from_libm<T, "fminimum", op::fmin, 2>, from_libm<T, "fmaximum", op::fmax, 2>,
    library_conversions<T, int32<X>>, library_conversions<T, int64<X>>>;

template <class X>
using soft_floats = group<without<X, F, soft<float32<X>>>, without<X, D, soft<float64<X>>,
    library_call<routine<"__extendsfdf2", op::fpromote, float64<X>, float32<X>, 1>>,
    library_call<routine<"__truncdfsf2",  op::fdemote,  float32<X>, float64<X>, 1>>>>;
// clang-format on

} // namespace ctisel::inline v1::riscv
