// 64-bit addition, logic and comparison on RV32.
#pragma once

#include <ctisel/targets/riscv/control.hpp>

namespace ctisel::inline v1::riscv {

template <class X, class Source, class Low, class High, class... Attributes>
struct paired : rule<Source, Attributes..., as<wide<X>, Low, High>> {};

// clang-format off
template <class X> using low1  = low<rs1<wide<X>>>;
template <class X> using high1 = high<rs1<wide<X>>>;
template <class X> using low2  = low<rs2<wide<X>>>;
template <class X> using high2 = high<rs2<wide<X>>>;

template <class X, template <class...> class Operation> using on_pairs = Operation<rs1<wide<X>>, rs2<wide<X>>>;
template <class X, class A, class B> using carry = emit<SLTU<X>, A, B>;

/// The upper half of a difference.
template <class X, class Low1, class High1, class Low2, class High2>
using borrowing = emit<SUB<X>, emit<SUB<X>, High1, High2>, carry<X, Low1, Low2>>;

template <class X, template <class...> class Op, template <class> class Step>
using in_each_half = paired<X, on_pairs<X, Op>, emit<Step<X>, low1<X>, low2<X>>, emit<Step<X>, high1<X>, high2<X>>>;

template <class X, class A = rs1<wide<X>>, class B = rs2<wide<X>>, class K = constant<wide<X>, range<0, 2047>>>
using pair_arithmetic = rules<
    paired<X, op::add<A, B>, let<"sum", ADD<X>, low<A>, low<B>>,
              emit<ADD<X>, emit<ADD<X>, high<A>, high<B>>, carry<X, temp<"sum">, low<A>>>>,
    paired<X, op::add<A, K>, let<"sum", ADDI<X>, low<A>, K>, emit<ADD<X>, high<A>, emit<SLTIU<X>, temp<"sum">, K>>>,
    paired<X, op::sub<A, B>, emit<SUB<X>, low<A>, low<B>>, borrowing<X, low<A>, high<A>, low<B>, high<B>>>,
    paired<X, op::neg<A>,    negated<X, low<A>>,           borrowing<X, zero, zero, low<A>, high<A>>>,
    paired<X, op::bit_not<A>,                       inverted<X, low<A>>,      inverted<X, high<A>>>,
    paired<X, op::bit_and<A, K>,                    emit<ANDI<X>, low<A>, K>, zero>,
    paired<X, op::bit_and<A, lit<0xFFFFFFFF>>,      low<A>,                   zero>,
    in_each_half<X, op::bit_and, AND>, in_each_half<X, op::bit_or, OR>, in_each_half<X, op::bit_xor, XOR>>;

/// The lower halves decide if the upper ones are equal.
template <class X, template <class> class Set, class A, class B, class IfEqual = emit<if_eq<X>, high<A>, high<B>>>
using pair_less = emit<SELECT<X>, IfEqual, carry<X, low<A>, low<B>>, emit<Set<X>, high<A>, high<B>>>;

template <class X, class Less, class NotLess, class Value>
using pair_ordering = rules<decided<X, Less, Value>, denied<X, NotLess, Value>>;

template <class X, class A, class B, class Difference>
using pair_equality = rules<equality<X, A, B, Difference>,
    tested<op::eq<A, B>, is_zero<X, Difference>>, tested<op::ne<A, B>, is_nonzero<X, Difference>>>;

template <class X, class A = rs1<wide<X>>, class B = rs2<wide<X>>>
using pair_comparisons = rules<
    pair_ordering<X, op::slt<A, B>, op::sge<A, B>, pair_less<X, SLT, A, B>>,
    pair_ordering<X, op::sgt<A, B>, op::sle<A, B>, pair_less<X, SLT, B, A>>,
    pair_ordering<X, op::ult<A, B>, op::uge<A, B>, pair_less<X, SLTU, A, B>>,
    pair_ordering<X, op::ugt<A, B>, op::ule<A, B>, pair_less<X, SLTU, B, A>>,
    pair_equality<X, A, B,      emit<OR<X>, emit<XOR<X>, low<A>, low<B>>, emit<XOR<X>, high<A>, high<B>>>>,
    pair_equality<X, A, lit<0>, emit<OR<X>, low<A>, high<A>>>>;
// clang-format on

} // namespace ctisel::inline v1::riscv
