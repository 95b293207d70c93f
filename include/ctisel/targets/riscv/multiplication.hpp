// Multiplication, by the M extension or by the library.
#pragma once

#include <ctisel/targets/riscv/library.hpp>

namespace ctisel::inline v1::riscv {

template <class W, fixed_string Name, unsigned F3, template <class...> class Op, unsigned Cycles>
using m_instruction = alu_rr<W, Name, 0x01, F3, Op, cycles<Cycles>, needs<M>>;

// clang-format off
template <class W> struct MUL   : m_instruction<W, "mul",   0b000, op::mul,       3> {};
template <class X> struct MULH  : m_instruction<X, "mulh",  0b001, op::smul_high, 3> {};
template <class X> struct MULHU : m_instruction<X, "mulhu", 0b011, op::umul_high, 3> {};

/// No type is as wide as its 128-bit operands, so it is described by their halves.
template <class X, class Low = typename passed<X>::output, class High = out<"high", GPR<X>, fixed<"a1">>,
          class LowA = argument_value<X, 0>, class HighA = argument_value<X, 1>,
          class LowB = argument_value<X, 2>, class HighB = argument_value<X, 3>>
struct MULTI3 : routine_call<X, "__multi3", operands<Low, High, global<X>, LowA, HighA, LowB, HighB>,
    meaning<set<Low, op::mul<LowA, LowB>>,
            set<High, op::add<op::umul_high<LowA, LowB>, op::add<op::mul<LowA, HighB>, op::mul<HighA, LowB>>>>>> {};

template <class X, class Upper, class Overflow, class AboveA, class AboveB, class IsLost,
          class Symbol = lit<routine_symbol<"__multi3">>,
          class Call = emit<MULTI3<X>, into<"low", "high">, Symbol, rs1<X>, AboveA, rs2<X>, AboveB>>
using by_multi3 = rules<lowered<Upper, lacks<M>, Call, as<X, temp<"high">>>,
                        lowered<Overflow, lacks<M>, Call, as<X, temp<"low">, BOOL<X>, snez<X, IsLost>>>>;

template <class X, template <class...> class Extend, template <class> class Upper, class A = rs1<X>, class B = rs2<X>>
using widening_product =
    lowered<op::mul<Extend<i64, A>, Extend<i64, B>>, as<wide<X>, emit<MUL<X>, A, B>, emit<Upper<X>, A, B>>, needs<M>>;

template <class Applies>
using by_wider_product = adopts<Applies, types<i32>, library::umul_high_by_widening, library::smul_high_by_widening,
                                library::umul_overflow_by_widening, library::smul_overflow_by_widening>;
template <class Applies>
using pair_products = adopts<Applies, types<i64>, library::umul_high_by_digits, library::smul_high_by_unsigned,
                             library::umul_overflow_by_digits, library::smul_overflow_by_digits>;

template <class X>
using m_multiplication = group<at_each_width<X, MUL>, MULH<X>, MULHU<X>,
    adopts<needs<M>, types<word<X>>, library::umul_overflow_by_high, library::smul_overflow_by_high>,
    on_rv64<X, by_wider_product<needs<M>>>,
    on_rv32<X, widening_product<X, op::zext, MULHU>, widening_product<X, op::sext, MULH>,
            adopts<types<i64>, needs<M>, library::mul_by_halves>, pair_products<needs<M>>>>;

template <class X, class A = rs1<X>, class B = rs2<X>, class N = narrow<X>>
using library_multiplication = group<library_call<X, X, lacks<M>, library::mul_by_call>, by_wider_product<lacks<M>>,
    on_rv32<X, library_call<wide<X>, wide<X>, lacks<M>, library::mul_by_call>, pair_products<lacks<M>>>,
    on_rv64<X, MULTI3<X>, by_multi3<X, op::umul_high<A, B>, op::umul_overflow<A, B>, zero, zero, temp<"high">>,
            by_multi3<X, op::smul_high<A, B>, op::smul_overflow<A, B>, sign_of<X, A>, sign_of<X, B>,
                      emit<XOR<X>, temp<"high">, sign_of<X, temp<"low">>>>,
            lowered<op::mul<rs1<N>, rs2<N>>, lacks<M>,
                    yield<GPR32<X>, call<X, routine_of<library::mul_by_call, i64>, rs1<N>, rs2<N>>>>>>;
// clang-format on

} // namespace ctisel::inline v1::riscv
