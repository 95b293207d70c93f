// Changes of width, and masks, with the base set alone.
#pragma once

#include <ctisel/targets/riscv/control.hpp>
#include <ctisel/targets/riscv/memory.hpp>

namespace ctisel::inline v1::riscv {

/// Shifts the low `Bits` to the top, and back with their sign.
template <class W, template <class...> class Extend, unsigned Bits, class X = isa_of<W>,
          class Count = lit<X::xlen - Bits>>
struct sext_by_shifts
    : rule<Extend<rs1<W>>,
           signed_result<W, SRAI<X>, emit<SLLI<X>, lowest<W, rs1<W>>, Count>, Count>> {};

/// The mask has ones in its lowest bits, and is too large for andi.
template <class W>
using long_mask = constant<W, range<4095, INT64_MAX>,
                           where<op::eq<op::bit_and<self, op::add<self, lit<1>>>, lit<0>>>>;

template <class W, class X = isa_of<W>,
          class Count = op::bit_and<op::clz<long_mask<W>>, top_bit<X>>>
struct mask_by_shifts : rule<op::bit_and<rs1<W>, long_mask<W>>,
                             as<W, emit<SRLI<X>, emit<SLLI<X>, rs1<W>, Count>, Count>>> {};

// clang-format off
template <class X, class N = narrow<X>>
using rv64_conversions = rules<
    lowered<rs1<N>,                               emit<ADDI<N>, rs1<N>, lit<0>>>,
    lowered<op::trunc<i32, rs1<X>>,               yield<GPR32<X>, rs1<X>>>,
    lowered<op::sext<i64, full1<N>>,              as<X, full1<N>>>,
    lowered<op::zext<i64, rs1<N>>,                zero_extended_word<X, rs1<N>>>,
    lowered<op::zext<i64, op::load<i32, mem<X>>>, emit<LWU<X>, mem<X>>>,
    lowered<op::sext32<rs1<X>>,                   as<X, emit<ADDI<N>, rs1<X>, lit<0>>>>>;

template <class X, class P = wide<X>>
using rv32_conversions = rules<
    lowered<op::trunc<i32, rs1<P>>, as<X, low<rs1<P>>>>,
    lowered<op::sext<i64, rs1<X>>,  as<P, rs1<X>, sign_of<X, rs1<X>>>>,
    lowered<op::zext<i64, rs1<X>>,  as<P, rs1<X>, zero>>,
    lowered<op::sext32<rs1<P>>,     as<P, low<rs1<P>>, sign_of<X, low<rs1<P>>>>>>;
// clang-format on

template <class X, class W = int32<X>>
using extensions =
    rules<sext_by_shifts<X, op::sext8, 8>, sext_by_shifts<X, op::sext16, 16>,
          sext_by_shifts<other_int<X>, op::sext8, 8>, sext_by_shifts<other_int<X>, op::sext16, 16>,
          lowered<op::sext8<op::zload8<i32, mem<X>>>, as<W, emit<LB<X>, mem<X>>>>,
          lowered<op::sext16<op::zload16<i32, mem<X>>>, as<W, emit<LH<X>, mem<X>>>>,
          lowered<op::sext32<rs1<W>>, yield<rs1<W>>>, at_each_width<X, mask_by_shifts>,
          on_rv64<X, rv64_conversions<X>>, on_rv32<X, rv32_conversions<X>>>;

} // namespace ctisel::inline v1::riscv
