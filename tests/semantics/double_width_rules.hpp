// A 64-bit machine with a 128-bit type, both in pairs and in registers of its own.
#pragma once

#include <ctisel/dsl.hpp>

// clang-format off
namespace doubled {

using namespace ctisel::dsl;

struct i128 : value_type<128, type_kind::integer> {};
struct R : register_class<holds<i64>, registers<"r0", "r1", "r2", "r3">> {};
struct P : register_class<holds<i128>, pairs_of<R>> {};
struct Q : register_class<holds<i128>, registers<"q0", "q1">> {};

using d = out<"d", R>;
using a = in<"a", R>;
using b = in<"b", R>;
using c = in<"c", R>;
using x = in<"x", P>;
using y = in<"y", P>;
using q = in<"q", Q>;
using k = imm<"k", signed_bits<12>>;
using constant = imm<"k", i128>;

template <class Wide> using upper_half = op::trunc<i64, op::lshr<Wide, lit<64>>>;
template <template <class...> class Extend> using product = op::mul<Extend<i128, a>, Extend<i128, b>>;
using dividend = op::bit_or<op::shl<op::zext<i128, c>, lit<64>>, op::zext<i128, a>>;

struct LI    : instruction<pattern<set<d, imm<"k">>>> {};
struct ADD   : instruction<pattern<set<d, op::add<a, b>>>> {};
struct SLTU  : instruction<meaning<set<d, op::zext<op::ult<a, b>>>>> {};
struct MULHU : instruction<meaning<set<d, upper_half<product<op::zext>>>>> {};
struct MULH  : instruction<meaning<set<d, upper_half<product<op::sext>>>>> {};
struct DIVQ  : instruction<operands<d, c, a, b>, meaning<set<d, op::trunc<i64, op::udiv<dividend, op::zext<i128, b>>>>>> {};
struct LD    : instruction<pattern<set<d, op::load<op::add<a, k>>>>> {};
struct SD    : instruction<pattern<op::store<op::add<a, k>, b>>> {};
struct LQ    : instruction<pattern<set<out<"d", Q>, op::load<op::add<a, k>>>>> {};
struct SQ    : instruction<pattern<op::store<op::add<a, k>, q>>> {};
struct ADDQ  : instruction<pattern<set<out<"d", Q>, op::add<q, k>>>> {};
struct RET   : instruction<operands<variable_operands>, pattern<op::ret<>>> {};

using low_sum = emit<ADD, into<"sum">, low<x>, low<y>>;
using high_sum = emit<ADD, high<x>, high<y>>;

struct unsigned_high : rule<op::umul_high<a, b>, emit<MULHU, a, b>> {};
struct signed_high   : rule<op::smul_high<a, b>, emit<MULH, a, b>> {};
struct divide        : rule<op::udiv<a, b>, emit<DIVQ, emit<LI, lit<0>>, a, b>> {};
struct add_pairs     : rule<op::add<x, y>, low_sum, yield<P, temp<"sum">, emit<ADD, high_sum, emit<SLTU, temp<"sum">, low<x>>>>> {};
struct load_pair     : rule<op::load<i128, a>, yield<P, emit<LD, a, lit<0>>, emit<LD, a, lit<8>>>> {};
struct store_pair    : rule<op::store<a, x>, emit<SD, a, lit<0>, low<x>>, emit<SD, a, lit<8>, high<x>>> {};
struct store_whole   : rule<op::store<a, q>, emit<SQ, a, lit<0>, q>> {};
struct load_low      : rule<op::trunc<i64, op::load<i128, a>>, emit<LD, a, lit<0>>> {};
struct decrement     : rule<op::sub<q, lit<1>>, emit<ADDQ, q, lit<-1>>> {};
struct pair_constant : rule<constant, yield<P, emit<LI, constant>, emit<LI, op::ashr<constant, lit<63>>>>> {};

struct machine : target<edition<2>, instructions<LI, ADD, SLTU, MULHU, MULH, DIVQ, LD, SD, LQ, SQ, ADDQ, RET>,
    rules<unsigned_high, signed_high, add_pairs, load_pair, store_pair, store_whole, load_low, decrement,
          pair_constant>> {};

struct confuses_signs  : rule<op::smul_high<a, b>, emit<MULHU, a, b>> {};
struct keeps_upper     : rule<op::udiv<a, b>, emit<DIVQ, a, a, b>> {};
struct loses_carry     : rule<op::add<x, y>, low_sum, yield<P, temp<"sum">, high_sum>> {};
struct loads_one_word  : rule<op::load<i128, a>, yield<P, emit<LD, a, lit<0>>, emit<LD, a, lit<0>>>> {};
struct stores_one_word : rule<op::store<a, x>, emit<SD, a, lit<0>, low<x>>> {};
struct stores_further  : rule<op::store<a, q>, emit<SQ, a, lit<8>, q>> {};
struct unsigned_constant : rule<constant, yield<P, emit<LI, constant>, emit<LI, lit<0>>>> {};

struct faulty : target<extends<machine>,
    rules<loses_carry, loads_one_word, stores_one_word, stores_further, unsigned_constant>> {};

/// z3 takes many seconds over 128-bit products and quotients, so these are only tested.
struct dividing : target<edition<2>, LI, DIVQ, divide> {};
struct multiplying : target<ADDQ, MULHU, RET, unsigned_high> {};
struct faulty_arithmetic : target<MULHU, DIVQ, confuses_signs, keeps_upper> {};

} // namespace doubled
// clang-format on
