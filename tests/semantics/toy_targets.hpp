// Two small machines with what x86-64 lacks: sign-extended classes, a zero register, and pairs.
#pragma once

#include <ctisel/dsl.hpp>

// clang-format off

/// 64-bit registers that hold an i32 sign-extended.
namespace wide {

using namespace ctisel::dsl;

struct X : register_class<holds<i64, sign_extended<i32>>, registers<"zero", "a0", "a1", "a2">, reserved<"zero">> {};
struct F : register_class<holds<f64>, registers<"f0", "f1">> {};

template <class T> using d = out<"d", X, T>;
template <class T> using a = in<"a", X, T>;
template <class T> using b = in<"b", X, T>;
using k = imm<"k", signed_bits<12>>;
using fd = out<"d", F>;
using fa = in<"a", F>;
using fb = in<"b", F>;
using to = label<"to">;
using address = op::add<a<i64>, k>;

template <class...> struct average
    : operation<results<any_integer>, takes<any_integer, any_integer>,
                meaning<op::add<op::bit_and<arg<0>, arg<1>>, op::lshr<op::bit_xor<arg<0>, arg<1>>, lit<1>>>>> {};

struct LI    : instruction<pattern<set<d<i64>, imm<"k">>>> {};
struct ADD   : instruction<pattern<set<d<i64>, op::add<a<i64>, b<i64>>>>> {};
struct ADDW  : instruction<pattern<set<d<i32>, op::add<a<i32>, b<i32>>>>> {};
struct ADDI  : instruction<pattern<set<d<i64>, op::add<a<i64>, k>>>> {};
struct ADDIW : instruction<pattern<set<d<i32>, op::add<a<i32>, k>>>> {};
struct SUB   : instruction<pattern<set<d<i64>, op::sub<a<i64>, b<i64>>>>> {};
struct AND   : instruction<pattern<set<d<i64>, op::bit_and<a<i64>, b<i64>>>>> {};
struct XOR   : instruction<pattern<set<d<i64>, op::bit_xor<a<i64>, b<i64>>>>> {};
struct SRL   : instruction<pattern<set<d<i64>, op::masked_lshr<a<i64>, b<i64>>>>> {};
struct SRLI  : instruction<pattern<set<d<i64>, op::lshr<a<i64>, imm<"k", range<0, 63>>>>>> {};
struct DIVU  : instruction<pattern<set<d<i64>, op::udiv<a<i64>, b<i64>>>>> {};
struct DIVUT : instruction<pattern<set<d<i64>, op::trapping_udiv<a<i64>, b<i64>>>>> {};
struct LD    : instruction<pattern<set<d<i64>, op::load<address>>>> {};
struct LW    : instruction<pattern<set<d<i32>, op::load<address>>>> {};
struct SD    : instruction<pattern<op::store<address, b<i64>>>> {};
struct SW    : instruction<pattern<op::store<address, b<i32>>>> {};
struct FADD  : instruction<pattern<set<fd, op::fadd<fa, fb>>>> {};
struct FMINC : instruction<pattern<set<fd, op::select<op::flt<fa, fb>, fa, fb>>>> {};
struct FMV   : instruction<pattern<set<fd, op::bitcast<a<i64>>>>> {};
struct BLT   : instruction<pattern<op::branch<op::slt<a<i64>, b<i64>>, to>>> {};
struct J     : instruction<pattern<op::jump<to>>> {};
struct RET   : instruction<operands<variable_operands>, pattern<op::ret<>>> {};

using negatable = imm<"c", range<-2047, 2048>>;
using zero = reg<"zero">;

struct negate            : rule<op::neg<a<i64>>, emit<SUB, zero, a<i64>>> {};
struct subtract_constant : rule<op::sub<a<i64>, negatable>, emit<ADDI, a<i64>, op::neg<negatable>>> {};
struct free_extension    : rule<op::sext<i64, a<i32>>, yield<X, a<i32>>> {};
struct narrow_and        : rule<op::bit_and<a<i32>, b<i32>>, emit<AND, a<i32>, b<i32>>> {};
struct narrow_branch     : rule<op::branch<op::slt<a<i32>, b<i32>>, to>, emit<BLT, a<i32>, b<i32>, to>> {};
struct plain_shift       : rule<op::lshr<a<i64>, b<i64>>, emit<SRL, a<i64>, b<i64>>> {};
struct plain_load        : rule<op::load<i64, a<i64>>, emit<LD, a<i64>, lit<0>>> {};
struct plain_store       : rule<op::store<a<i64>, b<i64>>, emit<SD, a<i64>, lit<0>, b<i64>>> {};
struct narrowed_load     : rule<op::trunc<i32, op::load<i64, a<i64>>>, emit<LW, a<i64>, lit<0>>> {};
struct add_minus_zero    : rule<op::fadd<fa, lit<INT64_MIN>>, yield<fa>> {};
struct average_by_bits   : rule<average<a<i64>, b<i64>>,
    emit<ADD, emit<AND, a<i64>, b<i64>>, emit<SRLI, emit<XOR, a<i64>, b<i64>>, lit<1>>>> {};

struct machine : target<hardwired<"zero", 0>,
    instructions<LI, ADD, ADDW, ADDI, ADDIW, SUB, AND, XOR, SRL, SRLI, DIVU, DIVUT, LD, LW, SD, SW,
                 FADD, FMINC, FMV, BLT, J, RET>,
    rules<negate, subtract_constant, free_extension, narrow_and, narrow_branch, plain_shift, plain_load,
          plain_store, narrowed_load, add_minus_zero, average_by_bits>> {};

} // namespace wide

/// 32-bit registers and a carry flag, with an i64 in any two registers.
namespace paired {

using namespace ctisel::dsl;

struct R : register_class<holds<i32>, registers<"r0", "r1", "r2", "r3">> {};
struct P : register_class<holds<i64>, pairs_of<R>> {};
struct C : flag<> {};

using d = out<"d", R>;
using a = in<"a", R>;
using b = in<"b", R>;
using k = imm<"k", signed_bits<12>>;
using x = in<"x", P>;
using y = in<"y", P>;

struct ADD : instruction<pattern<set<d, op::add<a, b>>>, meaning<set<C, op::ult<op::add<a, b>, a>>>> {};
struct ADC : instruction<meaning<set<d, op::add<op::add<a, b>, op::zext<C>>>>, clobbers<C>> {};
struct LI  : instruction<pattern<set<d, imm<"k">>>, clobbers<C>> {};
struct LW  : instruction<pattern<set<d, op::load<op::add<a, k>>>>> {};
struct SW  : instruction<pattern<op::store<op::add<a, k>, b>>> {};
struct RET : instruction<operands<variable_operands>, pattern<op::ret<>>> {};

struct add_pairs  : rule<op::add<x, y>, yield<P, emit<ADD, low<x>, low<y>>, emit<ADC, high<x>, high<y>>>> {};
struct load_pair  : rule<op::load<i64, a>, yield<P, emit<LW, a, lit<0>>, emit<LW, a, lit<4>>>> {};
struct store_pair : rule<op::store<a, x>, emit<SW, a, lit<0>, low<x>>, emit<SW, a, lit<4>, high<x>>> {};
struct extend     : rule<op::zext<i64, a>, yield<P, a, emit<LI, lit<0>>>> {};

struct machine : target<instructions<ADD, ADC, LI, LW, SW, RET>, rules<add_pairs, load_pair, store_pair, extend>> {};

} // namespace paired

// clang-format on
