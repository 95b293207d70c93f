// Arithmetic that also says whether it overflowed. There are no flags, so the result is examined.
#pragma once

#include <ctisel/targets/riscv/multiplication.hpp>

namespace ctisel::inline v1::riscv {

// clang-format off
/// The steps call the wrapped result "p".
template <class W, class Source, class Overflow, class... Steps>
using overflowing = lowered<Source, Steps..., as<W, temp<"p">, BOOL<isa_of<W>>, Overflow>>;

template <class X, class One, class Other> using differ = snez<X, emit<XOR<X>, One, Other>>;

/// Adding must make a signed value smaller just if the second term is negative. Sign extension
/// keeps both orders, so this serves narrow values too.
template <class W, class X = isa_of<W>, class A = full1<W>, class B = full2<W>, class P = temp<"p">,
          class Sum = let<"p", ADD<W>, A, B>, class Difference = let<"p", SUB<W>, A, B>,
          class Shrank = emit<SLT<X>, P, A>>
using sum_overflows_of = rules<
    overflowing<W, op::sadd_overflow<A, B>, emit<XOR<X>, Shrank, emit<SLT<X>, B, zero>>, Sum>,
    overflowing<W, op::ssub_overflow<A, B>, emit<XOR<X>, Shrank, emit<SLT<X>, zero, B>>, Difference>,
    overflowing<W, op::uadd_overflow<A, B>, carry<X, P, A>, Sum>,
    overflowing<W, op::usub_overflow<A, B>, carry<X, A, B>, Difference>>;

/// `Signed` names a signed product of two whole registers as `wide_product` names an unsigned one.
template <class X, class By, class Signed, class A = rs1<X>, class B = rs2<X>>
using word_product_overflows = rules<
    overflowing<X, op::smul_overflow<A, B>, differ<X, temp<"p.high">, sign_of<X, temp<"p">>>,
                typename By::applies, Signed>,
    overflowing<X, op::umul_overflow<A, B>, snez<X, temp<"p.high">>, typename By::applies, wide_product<By, A, B>>>;

template <class X, class By, class N = narrow<X>, class P = temp<"p">>
using narrow_product_overflows = rules<
    lowered<op::smul_overflow<full1<N>, full2<N>>, typename By::applies, narrow_product<By, full1<N>, full2<N>>,
            as<N, let<"low", ADDI<N>, P, lit<0>>, BOOL<X>, differ<X, P, temp<"low">>>>,
    lowered<op::umul_overflow<rs1<N>, rs2<N>>, typename By::applies,
            narrow_product<By, zero_extended_word<X, rs1<N>>, zero_extended_word<X, rs2<N>>>,
            as<N, emit<ADDI<N>, P, lit<0>>, BOOL<X>, snez<X, emit<SRLI<X>, P, lit<32>>>>>>;

template <class X, class Source, class Low, class High, class Overflow, class... Steps>
using overflowing_pair = lowered<Source, Steps..., as<wide<X>, Low, High, BOOL<X>, Overflow>>;

template <class X, class Sum, class One, class Other>
using has_sign_of_neither = emit<SLT<X>, emit<AND<X>, emit<XOR<X>, Sum, One>, emit<XOR<X>, Sum, Other>>, zero>;

template <class X, class A = rs1<wide<X>>, class B = rs2<wide<X>>, class Low = temp<"low">, class High = temp<"high">,
          class Sum = group<let<"low", ADD<X>, low<A>, low<B>>,
                            let<"high", ADD<X>, let<"upper", ADD<X>, high<A>, high<B>>, carry<X, Low, low<A>>>,
                            waive<"ineffective-attribute">>,
          class Difference = group<let<"low", SUB<X>, low<A>, low<B>>,
                                   let<"high", SUB<X>, emit<SUB<X>, high<A>, high<B>>, carry<X, low<A>, low<B>>>>>
using pair_sum_overflows = rules<
    overflowing_pair<X, op::sadd_overflow<A, B>, Low, High, has_sign_of_neither<X, High, high<A>, high<B>>, Sum>,
    overflowing_pair<X, op::ssub_overflow<A, B>, Low, High, has_sign_of_neither<X, high<A>, High, high<B>>, Difference>,
    overflowing_pair<X, op::uadd_overflow<A, B>, Low, High,
                     emit<OR<X>, carry<X, temp<"upper">, high<A>>, carry<X, High, temp<"upper">>>, Sum>,
    overflowing_pair<X, op::usub_overflow<A, B>, Low, High, pair_less<X, SLTU, A, B>, Difference>>;

/// Long multiplication calls the two lower digits "ll" and "b".
template <class X, class By, class A = rs1<wide<X>>, class B = rs2<wide<X>>, class Sign = temp<"sign">>
using pair_product_overflows = rules<
    overflowing_pair<X, op::umul_overflow<A, B>, temp<"ll">, temp<"b">,
                     snez<X, emit<OR<X>, temp<"third">, temp<"fourth">>>,
                     typename By::applies, upper_digits<X, By>>,
    overflowing_pair<X, op::smul_overflow<A, B>, temp<"ll">, temp<"b">,
                     snez<X, emit<OR<X>, emit<XOR<X>, temp<"h">, Sign>, emit<XOR<X>, temp<"h.high">, Sign>>>,
                     typename By::applies, signed_upper_digits<X, By>, let<"sign", SRAI<X>, temp<"b">, top_bit<X>>>>;

template <class X, class By, class Signed>
using product_overflows = group<word_product_overflows<X, By, Signed>,
                                on_rv64<X, narrow_product_overflows<X, By>>, on_rv32<X, pair_product_overflows<X, By>>>;

template <class X, class A = rs1<X>, class B = rs2<X>>
using overflow_arithmetic = group<
    sum_overflows_of<X>, on_rv64<X, sum_overflows_of<narrow<X>>>, on_rv32<X, pair_sum_overflows<X>>,
    with<X, M, product_overflows<X, by_m<X>, group<let<"p.high", MULH<X>, A, B>, let<"p", MUL<X>, A, B>>>>,
    without<X, M, product_overflows<X, by_library<X>,
                                    wide_product<by_library<X>, A, B, sign_of<X, A>, sign_of<X, B>>>>>;
// clang-format on

} // namespace ctisel::inline v1::riscv
