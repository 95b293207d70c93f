// Constants, the pool that holds the long ones, and the addresses of symbols and frame slots.
#pragma once

#include <ctisel/post_ra.hpp>
#include <ctisel/targets/arm/control.hpp>

namespace ctisel::inline v1::arm {

// clang-format off
// `finalize` turns these two into loads from the pool.
template <class X>
struct LDR_CONSTANT : instruction<pseudo, name<"LDR_CONSTANT">, assembly<"ldr $rd, =$k">, bytes<6>, cycles<3>,
    pattern<set<wd<X>, any_word>>, priority<-1>> {};
template <class X>
struct LDR_SYMBOL : instruction<pseudo, name<"LDR_SYMBOL">, assembly<"ldr $rd, =$symbol">, bytes<6>, cycles<3>,
    pattern<set<wd<X>, global>>> {};

using literal_offset = op::sub<destination, next_word<2>>;
template <class Rd>
using short_literal = halfword<binary<"01001">, Rd, scaled<8, checked<literal_offset, multiple_of<4>>, 2>>;
template <class Rd>
using loads_literal = group<assembly<"ldr $rd, $to">, operands<Rd, destination>, may_load<>, may_store<false>,
    has_side_effects<false>>;

struct tLDR_LITERAL : instruction<loads_literal<ld>, bytes<2>, encoding<short_literal<ld>>> {};
struct LDR_LITERAL  : instruction<loads_literal<rd>,
    encoding<relaxed<short_literal<rd>, halfwords<binary<"1111100011011111">, rd, bits<12, literal_offset>>>>> {};

struct DATA_CONSTANT : instruction<pseudo, no_effects, assembly<".word $k">, operands<any_word>,
    encoding<data_word<any_word>>> {};
struct DATA_SYMBOL : instruction<pseudo, no_effects, assembly<".word $symbol">, operands<global>,
    encoding<unit<32, field<31, 0, global>>>> {};
struct ALIGN         : instruction<pseudo, no_effects, assembly<align_text>, bytes<2>, encoding<word_aligned<>>> {};

template <class X, class Load, unsigned Reach>
struct literals : post_ra::constant_pool<post_ra::aligned_by<ALIGN>, post_ra::skipped_by<JUMP<X>>,
    post_ra::pooled<LDR_CONSTANT<X>, Load, DATA_CONSTANT, Reach>,
    post_ra::pooled<LDR_SYMBOL<X>, Load, DATA_SYMBOL, Reach>> {};

/// As one instruction, the allocator can repeat it instead of spilling its result.
struct MOV32 : instruction<pseudo, assembly<"movw $rd, #($k) & 0xffff\nmovt $rd, #($k) >> 16 & 0xffff">, bytes<8>,
    cycles<2>, computes<any_word>, priority<-2>,
    encoding<with_imm16<"100100", any_word>, with_imm16<"101100", op::lshr<any_word, lit<16>>>>> {};

using frame_slot = slot<"slot", i32>;
template <class Rd> using short_slot = halfword<binary<"10101">, Rd, scaled<8, checked<frame_slot, multiple_of<4>>, 2>>;

struct tADD_SLOT : instruction<assembly<"add $rd, sp, #$slot">, bytes<2>, pattern<set<ld, frame_slot>>,
    encoding<short_slot<ld>>> {};
struct ADD_SLOT  : instruction<assembly<"add $rd, sp, #$slot">, bytes<3>, computes<frame_slot>,
    encoding<first_fit<short_slot<rd>,
        with_modified<"10000", lit<13>, rd, checked<frame_slot, range<0, 4095>, where<is_modified<self>>>>,
        with_imm12<"100000", lit<13>, rd, checked<frame_slot, range<0, 4095>>>>>> {};

template <class K> using trailing_zeros = op::bit_and<op::ctz<K>, lit<31>>;
using inverse_byte = constant<range<-256, -1>>;
using shifted_byte = constant<range<256, INT32_MAX>, where<is_one_byte<self>>>;
using inverse_modified = constant<signed_bits<32>, where<is_modified<op::bit_not<self>>>>;

template <class X>
using constants = group<LDR_CONSTANT<X>, LDR_SYMBOL<X>, DATA_CONSTANT, DATA_SYMBOL, ALIGN,
    without<X, thumb2, tLDR_LITERAL, literals<X, tLDR_LITERAL, 1020>, tADD_SLOT,
        lowered<inverse_byte, emit<tMVNS, emit<tMOVSi, op::bit_not<inverse_byte>>>>,
        lowered<shifted_byte, emit<tLSLSi, emit<tMOVSi, low_byte<op::lshr<shifted_byte, trailing_zeros<shifted_byte>>>>,
                                   trailing_zeros<shifted_byte>>, waive<"immediate-unproven">>>,
    with<X, thumb2, LDR_LITERAL, literals<X, LDR_LITERAL, 4092>, ADD_SLOT, MOV32,
        lowered<inverse_modified, emit<MVNi, op::bit_not<inverse_modified>>, priority<1>>,
        lowered<imm8, emit<MOVi, imm8>, bytes<2>, priority<3>>>>;
// clang-format on

} // namespace ctisel::inline v1::arm
