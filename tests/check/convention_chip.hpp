// A machine on which to try right and wrong conventions. They are lowered at run time, so that each
// costs the compiler next to nothing.
#pragma once

#include <ctisel/convention.hpp>
#include <ctisel/dsl.hpp>
#include <memory>

namespace convention_chip {

using namespace ctisel::dsl;

// clang-format off
struct ALL : register_class<holds<i64>, registers<"r0", "r1", "r2", "r8", "at", "lr", "sp">, reserved<"at", "sp">> {};
struct LOW : register_class<holds<i64>, registers<"r0", "r1", "r2">> {};
struct W : register_class<holds<i32>, parts_of<ALL>, registers<"w0", "w1", "w2", "w8">> {};
struct WZ : register_class<holds<zero_extended<i32>>, parts_of<ALL>, registers<"w0", "w1", "w2", "w8">> {};
struct WS : register_class<holds<sign_extended<i32>>, parts_of<ALL>, registers<"w0", "w1", "w2", "w8">> {};
struct FPR : register_class<holds<f64>, registers<"f0", "f1">> {};
struct ZERO : flag<> {};
struct CARRY : flag<> {};
struct condition : nonterminal<holds<i1>> {};

using d = out<"d", ALL>;
using a = in<"a", ALL>;
using b = in<"b", ALL>;
using w = in<"w", W>;
using x = in<"x", FPR>;
using y = in<"y", FPR>;
using k = imm<"k", i64, signed_bits<12>>;
using wide = imm<"wide", i64>;
using to = label<"to">;
using cc = in<"cc", condition>;
using place = op::add<b, k>;
using sp = reg<"sp">;
using at = reg<"at">;
using r0 = reg<"r0">;
using frame_slot = slot<"s", i64>;

struct MOV   : instruction<meaning<set<d, a>>> {};
struct MOVS  : instruction<meaning<set<d, a>, set<ZERO, op::eq<a, lit<0>>>>> {};
struct MOVW  : instruction<meaning<set<out<"d", WZ>, w>>> {};
struct MOVL  : instruction<meaning<set<out<"d", LOW>, in<"a", LOW>>>> {};
struct MOVT  : instruction<meaning<set<d, op::zext<i64, op::trunc<i32, a>>>>> {};
struct FMOV  : instruction<meaning<set<out<"d", FPR>, x>>> {};
struct FMAX  : instruction<pattern<set<out<"d", FPR>, op::fmax<x, y>>>> {};
struct LI    : instruction<pattern<set<d, wide>>> {};
struct ADD   : instruction<pattern<set<d, op::add<a, b>>>> {};
struct ADDI  : instruction<pattern<set<d, op::add<a, k>>>> {};
struct SUB   : instruction<pattern<set<out<"d", ALL, tied_to<"a">>, op::sub<a, b>>>> {};
struct LD    : instruction<pattern<set<d, op::load<place>>>> {};
struct ST    : instruction<operands<a, b, k>, pattern<op::store<place, a>>> {};
struct LDW   : instruction<pattern<set<out<"d", WZ>, op::load<place>>>> {};
struct STW   : instruction<operands<w, b, k>, pattern<op::store<place, w>>> {};
struct ST32  : instruction<operands<a, b, k>, pattern<op::store32<place, a>>> {};
struct FLD   : instruction<pattern<set<out<"d", FPR>, op::load<place>>>> {};
struct FST   : instruction<operands<x, b, k>, pattern<op::store<place, x>>> {};
struct PUSH  : instruction<meaning<op::store<op::sub<sp, lit<8>>, a>, set<sp, op::sub<sp, lit<8>>>>> {};
struct POP   : instruction<meaning<set<d, op::load<i64, sp>>, set<sp, op::add<sp, lit<8>>>>> {};
struct SLOT  : instruction<pattern<set<d, frame_slot>>, encoding<unit<16, field<15, 12, d>, field<11, 0, frame_slot>>>> {};
struct MAGIC : instruction<operands<k>, no_effects> {};
struct SPOIL : instruction<no_effects, clobbers<r0>> {};
struct J     : instruction<pattern<op::jump<to>>> {};
struct BCC   : instruction<pattern<op::branch<cc, to>>> {};

template <template <class...> class Test>
using branch_on = instruction<pattern<op::branch<Test<a, b>, to>>>;
struct BLT   : branch_on<op::slt> {};
struct BGE   : branch_on<op::sge> {};
struct BLE   : branch_on<op::sle> {};
struct BGEL  : instruction<pattern<op::branch<op::sge<in<"a", LOW>, in<"b", LOW>>, to>>> {};
struct BEQI  : instruction<pattern<op::branch<op::eq<a, k>, to>>> {};
struct BNEI  : instruction<pattern<op::branch<op::ne<a, imm<"k", i64, range<0, 7>>>, to>>> {};
struct FBLT  : instruction<pattern<op::branch<op::flt<x, y>, to>>> {};
struct FBGE  : instruction<pattern<op::branch<op::fge<x, y>, to>>> {};
struct FBNLT : instruction<pattern<op::branch<op::bit_not<op::flt<x, y>>, to>>> {};

struct if_above     : form<condition, meaning<op::bit_and<CARRY, op::bit_not<ZERO>>>> {};
struct if_not_above : form<condition, meaning<op::bit_or<op::bit_not<CARRY>, ZERO>>> {};
struct if_below     : form<condition, meaning<op::bit_not<CARRY>>> {};

struct chip : target<ALL, LOW, W, WZ, FPR, if_above, if_not_above, if_below,
    MOV, MOVS, MOVW, MOVL, MOVT, FMOV, FMAX, LI, ADD, ADDI, SUB, LD, ST, LDW, STW, ST32, FLD, FST, PUSH, POP, SLOT,
    MAGIC, SPOIL, J, BCC, BLT, BGE, BLE, BGEL, BEQI, BNEI, FBLT, FBGE, FBNLT> {};

using short_offsets = range<0, 2047>;
template <class Amount>
using reach = group<emit<LI, at, Amount>, emit<ADD, at, at, sp>>;

template <class Class, class Store>
using spills = group<to_spill<Class, short_offsets, emit<Store, arg<0>, sp, arg<1>>>,
                     to_spill<Class, reach<arg<1>>, emit<Store, arg<0>, at, lit<0>>>>;
template <class Class, class Load>
using reloads = group<to_reload<Class, short_offsets, emit<Load, arg<0>, sp, arg<1>>>,
                      to_reload<Class, reach<arg<1>>, emit<Load, arg<0>, at, lit<0>>>>;
template <class Class, class Copy>
using copies = to_copy<Class, emit<Copy, arg<0>, arg<1>>>;

using stack = group<stack_pointer<"sp">, stack_alignment<16>, link_register<ALL, "lr">>;
using integer_moves = group<copies<ALL, MOV>, spills<ALL, ST>, reloads<ALL, LD>>;
using word_moves = group<copies<W, MOVW>, spills<W, STW>, reloads<W, LDW>>;
using float_moves = group<copies<FPR, FMOV>, spills<FPR, FST>, reloads<FPR, FLD>>;
using jumps = to_jump<emit<J, arg<0>>>;
using grows = to_grow_stack<emit<LI, at, arg<0>>, emit<SUB, sp, sp, at>>;
using shrinks = to_shrink_stack<emit<LI, at, arg<0>>, emit<ADD, sp, sp, at>>;
using far_slots = to_reach_slot<SLOT, range<4096, INT32_MAX>, emit<LI, arg<0>, arg<1>>, emit<ADD, arg<0>, arg<0>, sp>>;
using pushes = to_push<ALL, emit<PUSH, arg<0>>>;
using pops = to_pop<ALL, emit<POP, arg<0>>>;
using probes = to_probe_stack<emit<ST, r0, sp, lit<0>>>;
// clang-format on

template <class Target, class... Parts>
std::unique_ptr<const ctisel::detail::convention_model> lowered() {
    using namespace ctisel::detail;
    return std::make_unique<const convention_model>(
        lower_convention(term_of<typename convention<Parts...>::ctisel_syntax>, model_of<Target>));
}

} // namespace convention_chip
