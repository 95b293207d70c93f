// The rules for words that are more than an instruction's own pattern.
#pragma once

#include <ctisel/targets/arm/conditions.hpp>
#include <ctisel/targets/shared/byte_swaps.hpp>

namespace ctisel::inline v1::arm {

// clang-format off
/// It turns an operation with a constant into an instruction with another constant.
template <class Rn, template <class...> class Operation, class K, class Instruction,
    template <class...> class Transform, class... More>
using with_constant = lowered<Operation<Rn, K>, emit<Instruction, Rn, Transform<K>>, More...>;

template <std::int64_t Lowest> using down_to = constant<range<Lowest, -1>>;

template <template <class...> class Load, class Instruction, unsigned Bytes>
using load_at_base = lowered<Load<i32, ln>, aligned<Bytes>, emit<Instruction, ln, lit<0>>>;
template <template <class...> class Store, class Instruction, unsigned Bytes>
using store_at_base = lowered<Store<ln, lt>, aligned<Bytes>, emit<Instruction, ln, lit<0>, lt>>;

/// The sizes of an array's elements. The legaliser turns other products into shifts.
using element_size = constant<one_of<2, 4, 8, 16>>;

using narrow_rules = rules<with_constant<ln, op::mul, element_size, tLSLSi, op::ctz>,
    with_constant<ln, op::add, down_to<-7>, tSUBSi3, op::neg>,
    with_constant<ln, op::add, down_to<-255>, tSUBSi8, op::neg, priority<-1>>,
    load_at_base<op::load, tLDRi, 4>, load_at_base<op::zload16, tLDRHi, 2>, load_at_base<op::zload8, tLDRBi, 1>,
    store_at_base<op::store, tSTRi, 4>, store_at_base<op::store16, tSTRHi, 2>, store_at_base<op::store8, tSTRBi, 1>>;

/// Ones from bit 0 up, which an immediate cannot hold.
using low_mask = imm<"mask", i32, range<0x1FF, INT32_MAX>,
    where<op::eq<op::bit_and<self, op::add<self, lit<1>>>, lit<0>>>>;
using any_low_mask = imm<"mask", i32, range<1, INT32_MAX>,
    where<op::eq<op::bit_and<self, op::add<self, lit<1>>>, lit<0>>>>;

template <template <class...> class Upper, class Multiply>
using upper_product = lowered<Upper<rn, rm>, emit<Multiply, into<"low", "high">, rn, rm>, yield<temp<"high">>>;

template <template <class...> class Remainder, class Divide>
using remainder = lowered<Remainder<rn, rm>, emit<MLS, rn, emit<Divide, rn, rm>, rm>>;

template <class X>
using wide_rules = rules<
    with_constant<rn, op::add, negative_modified, ri<SUB>, op::neg, priority<1>>,
    with_constant<rn, op::add, down_to<-4095>, SUBW, op::neg, priority<-1>>,
    with_constant<rn, op::bit_and, inverse_modified, ri<BIC>, op::bit_not, priority<-1>>,
    with_constant<rn, op::bit_or, inverse_modified, ri<ORN>, op::bit_not, priority<-1>>,
    lowered<op::neg<rn>, emit<ri<RSB>, rn, lit<0>>>,
    lowered<op::rotl<rn, amount>, emit<RORi, rn, op::sub<lit<32>, amount>>>,
    lowered<op::bit_and<rn, low_mask>, priority<-2>, emit<UBFX, rn, lit<0>, op::popcount<low_mask>>>,
    lowered<op::bit_and<lsr<rn, amount>, any_low_mask>,
        where<op::sle<op::add<amount, op::popcount<any_low_mask>>, lit<32>>>,
            emit<UBFX, rn, amount, op::popcount<any_low_mask>>>,
    upper_product<op::umul_high, UMULL>, without<X, dsp, upper_product<op::smul_high, SMULL>>,
    remainder<op::srem, SDIV>, remainder<op::urem, UDIV>, shared::byte_swaps<rm, REV>>;
// clang-format on

} // namespace ctisel::inline v1::arm
