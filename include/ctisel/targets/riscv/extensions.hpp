// Changes of width, and masks, with the base set alone.
#pragma once

#include <ctisel/targets/riscv/control.hpp>
#include <ctisel/targets/riscv/memory.hpp>

namespace ctisel::inline v1::riscv {

/// The mask has ones in its lowest bits, and is too large for andi.
template <class W>
using long_mask = constant<W, range<4095, INT64_MAX>,
                           where<op::eq<op::bit_and<self, op::add<self, lit<1>>>, lit<0>>>>;

template <class W, class X = isa_of<W>,
          class Count = op::bit_and<op::clz<long_mask<W>>, top_bit<X>>>
struct mask_by_shifts : rule<op::bit_and<rs1<W>, long_mask<W>>,
                             as<W, emit<SRLI<X>, emit<SLLI<X>, rs1<W>, Count>, Count>>> {};

// clang-format off
/// Unlike the W shifts, these can be compressed.
template <class X, template <class...> class Extend, unsigned Bits, class A = rs1<narrow<X>>, class K = lit<64 - Bits>>
using narrow_extension = lowered<Extend<A>, as<narrow<X>, emit<SRAI<X>, emit<SLLI<X>, A, K>, K>>>;

template <class X, class N = narrow<X>>
using rv64_conversions = rules<narrow_extension<X, op::sext8, 8>, narrow_extension<X, op::sext16, 16>,
    lowered<rs1<N>,                               emit<ADDI<N>, rs1<N>, lit<0>>>,
    lowered<op::trunc<i32, rs1<X>>,               yield<GPR32<X>, rs1<X>>>,
    lowered<op::trunc<i32, any_lshr<rs1<X>, lit<32>>>, as<N, emit<SRAI<X>, rs1<X>, lit<32>>>>,
    lowered<op::sext<i64, full1<N>>,              as<X, full1<N>>>,
    lowered<op::zext<i64, rs1<N>>,                zero_extended_word<X, rs1<N>>>,
    lowered<op::zext<i64, op::load<i32, mem<X>>>, emit<LWU<X>, mem<X>>>,
    lowered<op::sext32<rs1<X>>,                   as<X, emit<ADDI<N>, rs1<X>, lit<0>>>>>;
// clang-format on

template <class X, class W = int32<X>>
using extensions =
    rules<adopts<types<word<X>>, library::sext8_by_shifts, library::sext16_by_shifts>,
          lowered<op::sext8<op::zload8<i32, mem<X>>>, as<W, emit<LB<X>, mem<X>>>>,
          lowered<op::sext16<op::zload16<i32, mem<X>>>, as<W, emit<LH<X>, mem<X>>>>,
          adopts<types<i32>, library::sext32_by_shifts>, at_each_width<X, mask_by_shifts>,
          on_rv64<X, rv64_conversions<X>>>;

} // namespace ctisel::inline v1::riscv
