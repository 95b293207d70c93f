// 64-bit shifts and rotations on RV32.
#pragma once

#include <ctisel/targets/riscv/pairs.hpp>

namespace ctisel::inline v1::riscv {

// clang-format off
template <class X> using below_32 = constant<wide<X>, range<1, 31>>;
template <class X> using above_32 = constant<wide<X>, range<33, 63>>;
template <class K> using rest_of_32 = op::sub<lit<32>, K>;
template <class K> using beyond_32  = op::sub<K, lit<32>>;

/// `Upper` shifted left by a constant, filled from the top of `Lower`.
template <class X, class Upper, class Lower, class K>
using funnel = emit<OR<X>, emit<SLLI<X>, Upper, K>, emit<SRLI<X>, Lower, rest_of_32<K>>>;

template <class X, class Source, class Low, class High, class K>
using rotated = paired<X, Source, funnel<X, Low, High, K>, funnel<X, High, Low, K>>;

template <class X, class A = rs1<wide<X>>, class Few = below_32<X>, class Many = above_32<X>>
using pair_shifts_by_constants = rules<
    paired<X, any_shl<A, Few>,      emit<SLLI<X>, low<A>, Few>,                  funnel<X, high<A>, low<A>, Few>>,
    paired<X, any_shl<A, lit<32>>,  zero, low<A>>,
    paired<X, any_shl<A, Many>,     zero, emit<SLLI<X>, low<A>, beyond_32<Many>>>,
    paired<X, any_lshr<A, Few>,     funnel<X, high<A>, low<A>, rest_of_32<Few>>, emit<SRLI<X>, high<A>, Few>>,
    paired<X, any_lshr<A, lit<32>>, high<A>,                                     zero>,
    paired<X, any_lshr<A, Many>,    emit<SRLI<X>, high<A>, beyond_32<Many>>,     zero>,
    paired<X, any_ashr<A, Few>,     funnel<X, high<A>, low<A>, rest_of_32<Few>>, emit<SRAI<X>, high<A>, Few>>,
    paired<X, any_ashr<A, lit<32>>, high<A>,                                     sign_of<X, high<A>>>,
    paired<X, any_ashr<A, Many>,    emit<SRAI<X>, high<A>, beyond_32<Many>>,     sign_of<X, high<A>>>,
    paired<X, either<op::rotl<A, lit<32>>, op::rotr<A, lit<32>>>, high<A>, low<A>>,
    rotated<X, op::rotl<A, Few>,  low<A>,  high<A>, Few>,
    rotated<X, op::rotl<A, Many>, high<A>, low<A>,  beyond_32<Many>>,
    rotated<X, op::rotr<A, Few>,  high<A>, low<A>,  rest_of_32<Few>>,
    rotated<X, op::rotr<A, Many>, low<A>,  high<A>, rest_of_32<beyond_32<Many>>>>;

// A variable shift works modulo 32, and then bit 5 of the count chooses among the halves.
template <class X>
using split_count = group<let<"rest", XORI<X>, low2<X>, lit<-1>>, let<"long", ANDI<X>, low2<X>, lit<32>>>;
template <class X, class Short, class Long> using by_length = emit<SELECT<X>, is_zero<X, temp<"long">>, Short, Long>;

// The bits that cross between the halves move in two steps, since a count of zero moves them by 32.
template <class X, class Upper, class Lower, class Rest = temp<"rest">>
using funnel_left  = emit<OR<X>, emit<SLL<X>, Upper, low2<X>>, emit<SRL<X>, emit<SRLI<X>, Lower, lit<1>>, Rest>>;
template <class X, class Upper, class Lower, class Rest = temp<"rest">>
using funnel_right = emit<OR<X>, emit<SRL<X>, Lower, low2<X>>, emit<SLL<X>, emit<SLLI<X>, Upper, lit<1>>, Rest>>;

template <class X>
struct shift_pair_left : rule<on_pairs<X, any_shl>, split_count<X>, let<"moved", SLL<X>, low1<X>, low2<X>>,
    let<"high", SELECT<X>, is_zero<X, temp<"long">>, funnel_left<X, high1<X>, low1<X>>, temp<"moved">>,
    as<wide<X>, by_length<X, temp<"moved">, zero>, temp<"high">>> {};

template <class X, template <class...> class Shift, template <class> class Instruction, class Filling>
struct shift_pair_right : rule<on_pairs<X, Shift>, split_count<X>, let<"moved", Instruction<X>, high1<X>, low2<X>>,
    as<wide<X>, by_length<X, funnel_right<X, high1<X>, low1<X>>, temp<"moved">>,
                by_length<X, temp<"moved">, Filling>>> {};

template <class X, template <class...> class Rotate, class Low, class High>
struct rotate_pair : rule<on_pairs<X, Rotate>, split_count<X>,
    let<"low",  SELECT<X>, is_zero<X, temp<"long">>, low1<X>,  high1<X>>,
    let<"high", SELECT<X>, is_zero<X, temp<"long">>, high1<X>, low1<X>>,
    as<wide<X>, Low, High>> {};

template <class X, class Low = temp<"low">, class High = temp<"high">>
using pair_shifts = rules<pair_shifts_by_constants<X>, shift_pair_left<X>,
    shift_pair_right<X, any_lshr, SRL, zero>,
    shift_pair_right<X, any_ashr, SRA, sign_of<X, high1<X>>>,
    rotate_pair<X, op::rotl, funnel_left<X, Low, High>,  funnel_left<X, High, Low>>,
    rotate_pair<X, op::rotr, funnel_right<X, High, Low>, funnel_right<X, Low, High>>>;
// clang-format on

} // namespace ctisel::inline v1::riscv
