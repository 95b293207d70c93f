// The base set's computational instructions.
#pragma once

#include <ctisel/targets/riscv/compressed.hpp>

namespace ctisel::inline v1::riscv {

// clang-format off
template <class W, fixed_string Mnemonic, fixed_string Last, class Bits, class... More>
using alu = instruction<spelled<joined<"$rd, $rs1, ", Last>, Mnemonic, kind<W>::suffix>, More..., encoding<Bits>>;

template <class W, fixed_string Mnemonic, unsigned F7, unsigned F3, class... More>
using r_instruction = alu<W, Mnemonic, "$rs2", r_type<F7, rs2<W>, rs1<W>, F3, rd<W>, major::op_for<W>>, More...>;

template <class W, fixed_string Mnemonic, unsigned F3, class... More>
using i_instruction = alu<W, Mnemonic, "$k", i_type<imm12<W>, rs1<W>, F3, rd<W>, major::op_imm_for<W>>, More...>;

template <class W, fixed_string Mnemonic, unsigned F6, unsigned F3, template <class...> class Shift, class... More>
using shift_instruction = alu<W, Mnemonic, "$k", shift_type<F6, shamt<W>, rs1<W>, F3, rd<W>, major::op_imm_for<W>>,
    computes<W, Shift<rs1<W>, shamt<W>>>, More...>;

template <class W, template <class...> class Operation> using on_registers = computes<W, Operation<rs1<W>, rs2<W>>>;
template <class W, template <class...> class Operation> using on_immediate = computes<W, Operation<rs1<W>, imm12<W>>>;
template <class X, class Test> using one_if = meaning<set<rd<X>, op::zext<Test>>>;

template <class W, fixed_string Mnemonic, unsigned F7, unsigned F3, template <class...> class Op, class... Attributes>
using alu_rr = r_instruction<W, Mnemonic, F7, F3, on_registers<W, Op>, Attributes...>;

template <class W> struct ADD : alu_rr<W, "add", 0x00, 0b000, op::add,     often_short<W>> {};
template <class W> struct SUB : alu_rr<W, "sub", 0x20, 0b000, op::sub,     often_short<W>> {};
template <class W> struct SLL : alu_rr<W, "sll", 0x00, 0b001, any_shl> {};
template <class W> struct SRL : alu_rr<W, "srl", 0x00, 0b101, any_lshr> {};
template <class W> struct SRA : alu_rr<W, "sra", 0x20, 0b101, any_ashr> {};
template <class X> struct XOR : alu_rr<X, "xor", 0x00, 0b100, op::bit_xor, often_short<X>> {};
template <class X> struct OR  : alu_rr<X, "or",  0x00, 0b110, op::bit_or,  often_short<X>> {};
template <class X> struct AND : alu_rr<X, "and", 0x00, 0b111, op::bit_and, often_short<X>> {};

template <class X> struct SLT   : r_instruction<X, "slt",  0x00, 0b010, one_if<X, op::slt<rs1<X>, rs2<X>>>> {};
template <class X> struct SLTU  : r_instruction<X, "sltu", 0x00, 0b011, one_if<X, op::ult<rs1<X>, rs2<X>>>> {};
template <class X> struct SLTI  : i_instruction<X, "slti",  0b010, one_if<X, op::slt<rs1<X>, imm12<X>>>> {};
template <class X> struct SLTIU : i_instruction<X, "sltiu", 0b011, one_if<X, op::ult<rs1<X>, imm12<X>>>> {};
template <class W> struct ADDI  : i_instruction<W, "addi",  0b000, on_immediate<W, op::add>, often_short<W>> {};
template <class X> struct XORI  : i_instruction<X, "xori",  0b100, on_immediate<X, op::bit_xor>> {};
template <class X> struct ORI   : i_instruction<X, "ori",   0b110, on_immediate<X, op::bit_or>> {};
template <class X> struct ANDI  : i_instruction<X, "andi",  0b111, on_immediate<X, op::bit_and>, often_short<X>> {};

template <class W> struct SLLI : shift_instruction<W, "slli", 0x00, 0b001, any_shl,  often_short<W, !is_narrow<W>>> {};
template <class W> struct SRLI : shift_instruction<W, "srli", 0x00, 0b101, any_lshr, often_short<W, !is_narrow<W>>> {};
template <class W> struct SRAI : shift_instruction<W, "srai", 0x10, 0b101, any_ashr, often_short<W, !is_narrow<W>>> {};

// Rules use these shorthands, most of which the assembler has too.
template <class W, class Value> using negated  = emit<SUB<W>, zero, Value>;
template <class X, class Value> using snez     = emit<SLTU<X>, zero, Value>;
template <class X, class Value> using sign_of  = emit<SRAI<X>, Value, top_bit<X>>;

template <class W, class K = power_of_two<W>>
using by_shifting = rules<lowered<op::mul<rs1<W>, K>,  emit<SLLI<W>, rs1<W>, op::ctz<K>>>,
                          lowered<op::udiv<rs1<W>, K>, emit<SRLI<W>, rs1<W>, op::ctz<K>>>>;
// clang-format on

/// There are no bitwise W instructions, since the full-width ones keep a value sign-extended.
template <class X, template <class...> class Operation, template <class> class OnRegisters,
          template <class> class OnImmediate, class N = narrow<X>>
using bitwise = group<OnRegisters<X>, OnImmediate<X>,
                      on_rv64<X, shares<N, Operation, OnRegisters<X>, full1<N>, full2<N>>,
                              shares<N, Operation, OnImmediate<X>, full1<N>, imm12<N>>>>;

/// Applies a family to whole registers and, on RV64, to narrow values.
template <class X, template <class> class... Members>
using at_each_width = group<Members<X>..., on_rv64<X, Members<narrow<X>>...>>;

template <class X>
using arithmetic =
    group<at_each_width<X, ADD, SUB, SLL, SRL, SRA, ADDI, SLLI, SRLI, SRAI, by_shifting>,
          bitwise<X, op::bit_xor, XOR, XORI>, bitwise<X, op::bit_or, OR, ORI>,
          bitwise<X, op::bit_and, AND, ANDI>, SLT<X>, SLTU<X>, SLTI<X>, SLTIU<X>,
          adopts<library::neg_by_sub, library::usub_overflow_by_order>,
          adopts<types<i32, word<X>>, range<-2047, 2048>, library::sub_by_neg>,
          adopts<types<i32, word<X>>, library::not_by_xor, library::uadd_overflow_by_order,
                 library::sadd_overflow_by_order, library::ssub_overflow_by_order>>;

} // namespace ctisel::inline v1::riscv
