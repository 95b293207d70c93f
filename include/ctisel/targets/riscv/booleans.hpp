// Truth values in registers.
#pragma once

#include <ctisel/targets/riscv/control.hpp>
#include <ctisel/targets/riscv/memory.hpp>

namespace ctisel::inline v1::riscv {

// clang-format off
template <class X, class Value> using lowest_bit = emit<ANDI<X>, Value, lit<1>>;

template <class W, class X = isa_of<W>, class P = truth<X>>
using truth_conversions = rules<lowered<op::zext<type_of<W>, P>, as<W, P>>,
    decided<X, op::trunc<i1, rs1<W>>, lowest_bit<X, rs1<W>>>>;

/// In memory, a truth value is the lowest bit of a byte.
template <class X, class P = truth<X>, class Q = shared::other_truth<BOOL<X>>>
using booleans = rules<
    tested<P,                        is_nonzero<X, P>>,
    tested<op::bit_not<P>,           is_zero<X, P>>,
    decided<X, imm<"k", i1>,         li<X, imm<"k", i1>>>,
    decided<X, op::bit_not<P>,       flipped<X, P>>,
    decided<X, op::bit_and<P, Q>,    emit<AND<X>, P, Q>>,
    decided<X, op::bit_or<P, Q>,     emit<OR<X>, P, Q>>,
    decided<X, op::bit_xor<P, Q>,    emit<XOR<X>, P, Q>>,
    decided<X, op::select<cc, P, Q>, emit<SELECT<X>, cc, P, Q>>,
    decided<X, op::load<i1, mem<X>>, lowest_bit<X, emit<LBU<X>, mem<X>>>>,
    lowered<op::store<mem<X>, P>,    emit<SB<X>, mem<X>, P>>,
    truth_conversions<X>, on_rv64<X, truth_conversions<narrow<X>>>,
    adopts<types<i1>, library::ne_by_xor, library::eq_by_opposite>,
    adopts<types<i32, word<X>>, library::sext_of_truth_value>>;
// clang-format on

} // namespace ctisel::inline v1::riscv
