// The operands that instructions share, and the layouts of 16-bit and 32-bit encodings.
#pragma once

#include <ctisel/expansions.hpp>
#include <ctisel/targets/arm/registers.hpp>
#include <ctisel/targets/shared/layout.hpp>

namespace ctisel::inline v1::arm {

using shared::capitals, shared::is_negative, shared::lowered, shared::result_of, shared::tested;
using shared::layouts::binary, shared::layouts::bits, shared::layouts::signed_bits_of;

// clang-format off
/// A register takes three bits in a halfword, and four in a pair of them.
template <class... Fields> using halfword  = shared::layouts::drawn<16, 3, 15, Fields...>;
template <class... Fields> using halfwords = shared::layouts::drawn<32, 4, 15, Fields...>;

template <class Value, unsigned High, unsigned Low = High> using part = bits<High - Low + 1, slice<Value, High, Low>>;
template <unsigned Width, class Value, unsigned Shift>     using scaled = bits<Width, op::lshr<Value, lit<Shift>>>;

using rd = out<"rd", GPR>;
using rn = in<"rn", GPR>;
using rm = in<"rm", GPR>;
using ra = in<"ra", GPR>;
using rt = in<"rt", GPR>;
using rdn = out<"rd", GPR, tied_to<"rn">>;

// The same among the low registers.
using ld = out<"rd", LOW>;
using ln = in<"rn", LOW>;
using lm = in<"rm", LOW>;
using lt = in<"rt", LOW>;
using ldn = out<"rd", LOW, tied_to<"rn">>;

// The same in whichever of the two classes a configuration keeps its words.
template <class X> using wd = out<"rd", WORD<X>>;
template <class X> using wn = in<"rn", WORD<X>>;
template <class X> using wm = in<"rm", WORD<X>>;

using cc = in<"cc", condition>;
using cond = piece_of<cc, "code">;
using inverted_cond = op::bit_xor<cond, lit<1>>;

using destination = label<"to">;
using global = symbol<"symbol", i32>;

template <class... Guards> using constant = imm<"k", i32, Guards...>;
template <std::int64_t Highest, unsigned Step = 1> using up_to = constant<range<0, Highest>, multiple_of<Step>>;
using any_word = constant<signed_bits<32>>;
using amount = constant<range<1, 31>>;

// The plain and the masking shifts agree on every amount that an immediate may have.
template <class...> struct lsl : fragment<op::shl<arg<0>, arg<1>>,  op::masked_shl<arg<0>, arg<1>>> {};
template <class...> struct lsr : fragment<op::lshr<arg<0>, arg<1>>, op::masked_lshr<arg<0>, arg<1>>> {};
template <class...> struct asr : fragment<op::ashr<arg<0>, arg<1>>, op::masked_ashr<arg<0>, arg<1>>> {};

template <class...> struct inverted : fragment<op::bit_not<arg<0>>, op::bit_xor<arg<0>, lit<-1>>> {};
template <class...> struct negated  : fragment<op::neg<arg<0>>, op::sub<lit<0>, arg<0>>> {};
template <class...> struct and_not  : fragment<op::bit_and<arg<0>, inverted<arg<1>>>> {};
template <class...> struct or_not   : fragment<op::bit_or<arg<0>, inverted<arg<1>>>> {};

template <class Value> using low_byte = op::bit_and<Value, lit<0xFF>>;
template <class Value> using low_half = op::bit_and<Value, lit<0xFFFF>>;

/// A register's lowest byte is the count of a shift, which may shift every bit out.
template <template <class...> class Shift, class Value, class Count, class Beyond = lit<0>>
using shifted_by_byte = op::select<op::ult<low_byte<Count>, lit<32>>, Shift<Value, low_byte<Count>>, Beyond>;
template <class Value, class Count> using shifted_left  = shifted_by_byte<op::shl, Value, Count>;
template <class Value, class Count> using shifted_right = shifted_by_byte<op::lshr, Value, Count>;
template <class Value, class Count>
using shifted_with_sign = shifted_by_byte<op::ashr, Value, Count, op::ashr<Value, lit<31>>>;

using carry = op::zext<i32, CF>;
template <class A, class B> using with_carry  = op::add<op::add<A, B>, carry>;
template <class A, class B> using with_borrow = with_carry<A, op::bit_not<B>>;

template <class Result> using sign_and_zero = meaning<set<NF, is_negative<Result>>, set<ZF, op::eq<Result, lit<0>>>>;
template <class Result> using shift_flags   = meaning<sign_and_zero<Result>, clobbers<CF>>;
template <class A, class B, class Sum = with_carry<A, B>>
using carry_flags = flags_of<Sum, op::select<CF, op::ule<Sum, A>, op::ult<Sum, A>>, shared::sum_overflows<A, B, Sum>>;
// clang-format on

} // namespace ctisel::inline v1::arm
