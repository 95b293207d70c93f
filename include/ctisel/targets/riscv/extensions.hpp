// Changes of width, and masks, with the base set alone.
#pragma once

#include <ctisel/targets/riscv/control.hpp>
#include <ctisel/targets/riscv/memory.hpp>

namespace ctisel::inline v1::riscv {

/// The mask has ones in its lowest bits, and is too large for andi.
template <class W>
using long_mask = constant<W, range<4095, INT64_MAX>,
                           where<op::eq<op::bit_and<self, op::add<self, lit<1>>>, lit<0>>>>;

// clang-format off
/// It shifts up and down again, which extends the value's low bits in the way of `Down`.
template <class X, template <class> class Down, class Value, class Count>
using extended = emit<Down<X>, emit<SLLI<X>, Value, Count>, Count>;

template <class W, class X = isa_of<W>>
struct mask_by_shifts : rule<op::bit_and<rs1<W>, long_mask<W>>,
    as<W, extended<X, SRLI, rs1<W>, op::bit_and<op::clz<long_mask<W>>, top_bit<X>>>>> {};

/// Unlike the W shifts, those of whole registers can be compressed.
template <class X, class N = narrow<X>>
using rv64_conversions = rules<
    lowered<op::sext8<rs1<N>>,                    as<N, extended<X, SRAI, rs1<N>, lit<56>>>>,
    lowered<op::sext16<rs1<N>>,                   as<N, extended<X, SRAI, rs1<N>, lit<48>>>>,
    lowered<rs1<N>,                               emit<ADDI<N>, rs1<N>, lit<0>>>,
    lowered<op::trunc<i32, rs1<X>>,               yield<GPR32<X>, rs1<X>>>,
    lowered<op::trunc<i32, any_lshr<rs1<X>, lit<32>>>, as<N, emit<SRAI<X>, rs1<X>, lit<32>>>>,
    lowered<op::sext<i64, full1<N>>,              as<X, full1<N>>>,
    lowered<op::zext<i64, rs1<N>>,                extended<X, SRLI, rs1<N>, lit<32>>>,
    lowered<op::zext<i64, op::load<i32, mem<X>>>, emit<LWU<X>, mem<X>>>,
    lowered<op::jump_table<rs1<N>>,               emit<JUMP_TABLE<X>, extended<X, SRLI, rs1<N>, lit<32>>>>>;

template <class X, class W = int32<X>>
using extensions = rules<at_each_width<X, mask_by_shifts>, on_rv64<X, rv64_conversions<X>>,
    lowered<op::sext8<op::zload8<i32, mem<X>>>,   as<W, emit<LB<X>, mem<X>>>>,
    lowered<op::sext16<op::zload16<i32, mem<X>>>, as<W, emit<LH<X>, mem<X>>>>,
    adopts<types<word<X>>, library::sext8_by_shifts, library::sext16_by_shifts>,
    adopts<types<i32>, library::sext32_by_shifts>, adopts<types<i64>, library::sext32_by_trunc>>;
// clang-format on

} // namespace ctisel::inline v1::riscv
