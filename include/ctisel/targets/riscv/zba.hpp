// Zba: address generation.
#pragma once

#include <ctisel/targets/riscv/arithmetic.hpp>

namespace ctisel::inline v1::riscv {

// clang-format off
template <class X> using unsigned_word = op::zext<i64, rs1<narrow<X>>>;

template <class X, fixed_string Mnemonic, unsigned Funct7, unsigned Funct3, unsigned Opcode, class Index, class Rs1>
using indexing = instruction<spelled<"$rd, $rs1, $rs2", Mnemonic>, needs<Zba>, operands<rd<X>, Rs1, rs2<X>>,
    computes<X, op::add<Index, rs2<X>>>, encoding<r_type<Funct7, rs2<X>, Rs1, Funct3, rd<X>, Opcode>>>;

template <class X, unsigned N, fixed_string Tail = "add", unsigned Opcode = major::op, class Index = rs1<X>,
          class Rs1 = Index>
struct SH_ADD : indexing<X, joined<"sh", decimal<N>, Tail>, 0x10, 2 * N, Opcode, any_shl<Index, lit<N>>, Rs1> {};
template <class X>
struct ADD_UW : indexing<X, "add.uw", 0x04, 0b000, major::op_32, unsigned_word<X>, rs1<narrow<X>>> {};

template <class X>
struct SLLI_UW : instruction<spelled<"$rd, $rs1, $k", "slli.uw">, needs<Zba>,
    computes<X, any_shl<unsigned_word<X>, shamt<X>>>,
    encoding<shift_type<0x02, shamt<X>, rs1<narrow<X>>, 0b001, rd<X>, major::op_imm_32>>> {};

/// A narrow sum's upper half is not extended, which `GPR32` allows.
template <class X, unsigned N, class A = rs1<narrow<X>>, class B = rs2<narrow<X>>, int Factor = (1 << N) + 1>
using shift_adds = group<SH_ADD<X, N>,
    adopts<needs<Zba>, types<word<X>>, range<Factor, Factor>, library::mul_by_shift_and_add>,
    on_rv64<X, SH_ADD<X, N, "add.uw", major::op_32, unsigned_word<X>, A>,
            lowered<op::add<any_shl<A, lit<N>>, B>, needs<Zba>, yield<GPR32<X>, emit<SH_ADD<X, N>, A, B>>>>>;

template <class X>
using zba = group<shift_adds<X, 1>, shift_adds<X, 2>, shift_adds<X, 3>,
    on_rv64<X, ADD_UW<X>, SLLI_UW<X>, lowered<unsigned_word<X>, needs<Zba>, emit<ADD_UW<X>, rs1<narrow<X>>, zero>>>>;
// clang-format on

} // namespace ctisel::inline v1::riscv
