// What arithmetic leaves in the flags. AF is not modelled, since nothing here reads it.
#pragma once

#include <ctisel/targets/x86_64/operands.hpp>

namespace ctisel::inline v1::x86_64 {

template <class...>
struct is_odd : fragment<op::ne<op::bit_and<arg<0>, lit<1>>, lit<0>>> {};

/// PF looks at the low byte alone. Extending its sign adds an even number of ones.
template <class...>
struct has_even_parity : fragment<op::bit_not<is_odd<op::popcount<op::sext8<arg<0>>>>>> {};

template <class Flag>
using cleared = set<Flag, lit<0, i1>>;

using clobbers_flags = clobbers<CF, PF, ZF, SF, OF>;

template <class Result>
using zero_and_sign = meaning<set<ZF, op::eq<Result, lit<0>>>, set<SF, is_negative<Result>>>;

template <class Result>
using result_flags = meaning<zero_and_sign<Result>, set<PF, has_even_parity<Result>>>;

template <class Result>
using logic_flags = meaning<result_flags<Result>, cleared<CF>, cleared<OF>>;

template <class A, class B, class Result>
using bitwise_flags = logic_flags<Result>;

template <class A, class B, class Sum>
using sum_flags =
    meaning<result_flags<Sum>, set<CF, op::ult<Sum, A>>, set<OF, sum_overflows<A, B, Sum>>>;

template <class A, class B, class Difference = op::sub<A, B>>
using difference_flags = meaning<result_flags<Difference>, set<CF, op::ult<A, B>>,
                                 set<OF, sum_overflows<Difference, B, A>>>;

/// `Overflow` says that the product does not fit the operand size.
template <class Overflow>
using product_flags = meaning<set<CF, Overflow>, set<OF, Overflow>, clobbers<PF, ZF, SF>>;

} // namespace ctisel::inline v1::x86_64
