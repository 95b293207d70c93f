// Rules for the toy targets, each with one mistake.
#pragma once

#include "semantics/toy_targets.hpp"

// clang-format off
namespace wide {

using twelve_bits = imm<"c", signed_bits<12>>;
using impossible = imm<"c", range<1, 3>, where<op::eq<self, lit<4>>>>;

template <class...> struct mystery : operation<results<i64>, takes<i64>> {};
struct always { constexpr bool operator()(const auto& /*captures*/) const { return true; } };

struct OPAQUE   : instruction<operands<d<i64>, a<i64>>, no_effects> {};
struct MISTYPED : instruction<meaning<set<d<i64>, op::add<a<i64>, b<i32>>>>> {};
struct NEG      : instruction<pattern<set<d<i64>, op::neg<a<i64>>>>, meaning<set<d<i64>, op::bit_not<a<i64>>>>> {};

struct swapped           : rule<op::sub<a<i64>, b<i64>>, emit<SUB, b<i64>, a<i64>>> {};
struct one_past          : rule<op::sub<a<i64>, twelve_bits>, emit<ADDI, a<i64>, op::neg<twelve_bits>>> {};
struct loses_sign        : rule<op::add<a<i32>, b<i32>>, emit<ADD, a<i32>, b<i32>>> {};
struct free_zext         : rule<op::zext<i64, a<i32>>, yield<X, a<i32>>> {};
struct breaks_promise    : rule<op::add<op::trunc<i32, a<i64>>, b<i32>>, emit<ADDW, a<i64>, b<i32>>> {};
struct widened_load      : rule<op::sload32<i64, a<i64>>, emit<LD, a<i64>, lit<0>>> {};
struct widened_store     : rule<op::store32<a<i64>, b<i64>>, emit<SD, a<i64>, lit<0>, b<i64>>> {};
struct misplaced_store   : rule<op::store<a<i64>, b<i32>>, emit<SW, a<i64>, lit<4>, b<i32>>> {};
struct loses_trap        : rule<op::trapping_udiv<a<i64>, b<i64>>, emit<DIVU, a<i64>, b<i64>>> {};
struct ignores_nan       : rule<op::fmin<fa, fb>, emit<FMINC, fa, fb>> {};
struct ignores_zero_sign : rule<op::fadd<fa, lit<0>>, yield<fa>> {};
struct inclusive_branch  : rule<op::branch<op::sle<a<i64>, b<i64>>, to>, emit<BLT, a<i64>, b<i64>, to>> {};
struct drops_select      : rule<op::select<op::ult<b<i64>, lit<64>>, op::lshr<a<i64>, b<i64>>, lit<0>>, emit<SRL, a<i64>, b<i64>>> {};
struct uses_mistyped     : rule<op::add<a<i64>, op::sext<b<i32>>>, emit<MISTYPED, a<i64>, b<i32>>> {};

struct not_atomic        : rule<op::atomic_load<i64, a<i64>>, emit<LD, a<i64>, lit<0>>> {};
struct drops_fence       : rule<op::fence<>, emit<LI, lit<0>>> {};

struct never_applies     : rule<op::mul<a<i64>, impossible>, emit<ADDI, a<i64>, impossible>> {};
struct hooked            : rule<op::bit_or<a<i64>, b<i64>>, when<always>, emit<ADD, a<i64>, b<i64>>> {};
struct uses_mystery      : rule<mystery<a<i64>>, emit<ADD, a<i64>, a<i64>>> {};
struct uses_opaque       : rule<op::clz<a<i64>>, emit<OPAQUE, a<i64>>> {};
struct excused           : rule<op::mul<a<i64>, b<i64>>, emit<ADD, a<i64>, b<i64>>, waive<"wrong-value">> {};

struct faulty : target<extends<machine>, instructions<OPAQUE, MISTYPED, NEG>,
    rules<swapped, one_past, loses_sign, free_zext, breaks_promise, widened_load, widened_store, misplaced_store,
          loses_trap, ignores_nan, ignores_zero_sign, inclusive_branch, drops_select, uses_mistyped,
          not_atomic, drops_fence,
          never_applies, hooked, uses_mystery, uses_opaque, excused>> {};

} // namespace wide

namespace paired {

struct drops_carry    : rule<op::add<x, y>, yield<P, emit<ADD, low<x>, low<y>>, emit<ADD, high<x>, high<y>>>> {};
struct destroys_carry : rule<op::add<x, op::zext<a>>, yield<P, emit<ADD, low<x>, a>, emit<ADC, high<x>, emit<LI, lit<0>>>>> {};
struct swapped_loads  : rule<op::load<i64, a>, yield<P, emit<LW, a, lit<4>>, emit<LW, a, lit<0>>>> {};
struct distant_load   : rule<op::load<i64, a>, yield<P, emit<LW, a, lit<0>>, emit<LW, a, lit<5>>>> {};
struct swapped_stores : rule<op::store<a, x>, emit<SW, a, lit<4>, low<x>>, emit<SW, a, lit<0>, high<x>>> {};

/// Each name has a second line that would make any rule provable.
using injected = in<"v\n(assert false)", R>;
struct odd_names : rule<op::mul<a, injected>, emit<ADD, a, injected>, name<"odd\r\n(assert false)">> {};
struct with_odd_names : target<ADD, odd_names> {};

struct faulty : target<extends<machine>, rules<drops_carry, destroys_carry, swapped_loads, distant_load, swapped_stores>> {};

} // namespace paired
// clang-format on
