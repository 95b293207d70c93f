// The base set's computational instructions.
#pragma once

#include <ctisel/targets/riscv/compressed.hpp>

namespace ctisel::inline v1::riscv {

template <class W, fixed_string Mnemonic, unsigned Funct7, unsigned Funct3, class Statement,
          class Short = compress<>, class... Attributes>
using r_instruction =
    instruction<spelled<"$rd, $rs1, $rs2", Mnemonic, kind<W>::suffix>, Statement, Attributes...,
                typename Short::template apply<
                    isa_of<W>, r_type<Funct7, rs2<W>, rs1<W>, Funct3, rd<W>, major::op_for<W>>,
                    rd<W>, rs1<W>, rs2<W>>>;

template <class W, fixed_string Mnemonic, unsigned Funct3, class Statement,
          class Short = compress<>>
using i_instruction =
    instruction<spelled<"$rd, $rs1, $k", Mnemonic, kind<W>::suffix>, Statement,
                typename Short::template apply<
                    isa_of<W>, i_type<imm12<W>, rs1<W>, Funct3, rd<W>, major::op_imm_for<W>>, rd<W>,
                    rs1<W>, imm12<W>>>;

template <class W, fixed_string Mnemonic, unsigned Funct6, unsigned Funct3,
          template <class...> class Shift, class Short = compress<>, class... Attributes>
using shift_instruction = instruction<
    spelled<"$rd, $rs1, $k", Mnemonic, kind<W>::suffix>,
    pattern<set<rd<W>, Shift<rs1<W>, shamt<W>>>>, Attributes...,
    typename Short::template apply<
        isa_of<W>, shift_type<Funct6, shamt<W>, rs1<W>, Funct3, rd<W>, major::op_imm_for<W>>, rd<W>,
        rs1<W>, shamt<W>>>;

// clang-format off
template <class W, template <class...> class Operation> using on_registers = pattern<set<rd<W>, Operation<rs1<W>, rs2<W>>>>;
template <class W, template <class...> class Operation> using on_immediate = pattern<set<rd<W>, Operation<rs1<W>, imm12<W>>>>;

using addi_forms = compress<c_addi4spn, c_addi, c_li, c_addi16sp, c_addi_zero>;

template <class W> struct ADD  : r_instruction<W, "add",  0x00, 0b000, on_registers<W, op::add>,     by_width<W, compress_either_way<c_mv, c_add>, compress_either_way<c_addw>>> {};
template <class W> struct SUB  : r_instruction<W, "sub",  0x20, 0b000, on_registers<W, op::sub>,     by_width<W, compress<c_sub>, compress<c_subw>>> {};
template <class W> struct SLL  : r_instruction<W, "sll",  0x00, 0b001, on_registers<W, any_shl>> {};
template <class W> struct SRL  : r_instruction<W, "srl",  0x00, 0b101, on_registers<W, any_lshr>> {};
template <class W> struct SRA  : r_instruction<W, "sra",  0x20, 0b101, on_registers<W, any_ashr>> {};
template <class X> struct XOR  : r_instruction<X, "xor",  0x00, 0b100, on_registers<X, op::bit_xor>, compress_either_way<c_xor>> {};
template <class X> struct OR   : r_instruction<X, "or",   0x00, 0b110, on_registers<X, op::bit_or>,  compress_either_way<c_or>> {};
template <class X> struct AND  : r_instruction<X, "and",  0x00, 0b111, on_registers<X, op::bit_and>, compress_either_way<c_and>> {};
template <class X> struct SLT  : r_instruction<X, "slt",  0x00, 0b010, meaning<set<rd<X>, op::zext<op::slt<rs1<X>, rs2<X>>>>>> {};
template <class X> struct SLTU : r_instruction<X, "sltu", 0x00, 0b011, meaning<set<rd<X>, op::zext<op::ult<rs1<X>, rs2<X>>>>>> {};

template <class W> struct ADDI  : i_instruction<W, "addi",  0b000, on_immediate<W, op::add>, by_width<W, addi_forms, compress<c_addiw, c_li>>> {};
template <class X> struct XORI  : i_instruction<X, "xori",  0b100, on_immediate<X, op::bit_xor>> {};
template <class X> struct ORI   : i_instruction<X, "ori",   0b110, on_immediate<X, op::bit_or>> {};
template <class X> struct ANDI  : i_instruction<X, "andi",  0b111, on_immediate<X, op::bit_and>, compress<c_andi>> {};
template <class X> struct SLTI  : i_instruction<X, "slti",  0b010, meaning<set<rd<X>, op::zext<op::slt<rs1<X>, imm12<X>>>>>> {};
template <class X> struct SLTIU : i_instruction<X, "sltiu", 0b011, meaning<set<rd<X>, op::zext<op::ult<rs1<X>, imm12<X>>>>>> {};

template <class W> struct SLLI : shift_instruction<W, "slli", 0x00, 0b001, any_shl,  by_width<W, compress<c_slli>>> {};
template <class W> struct SRLI : shift_instruction<W, "srli", 0x00, 0b101, any_lshr, by_width<W, compress<c_srli>>> {};
template <class W> struct SRAI : shift_instruction<W, "srai", 0x10, 0b101, any_ashr, by_width<W, compress<c_srai>>> {};

// The assembler's shorthands, for rules.
template <class W, class Value> using negated  = emit<SUB<W>, zero, Value>;
template <class X, class Value> using inverted = emit<XORI<X>, Value, lit<-1>>;
template <class X, class Value> using seqz     = emit<SLTIU<X>, Value, lit<1>>;
template <class X, class Value> using snez     = emit<SLTU<X>, zero, Value>;
template <class X, class Value> using sign_of  = emit<SRAI<X>, Value, top_bit<X>>;

template <class W> using negatable    = constant<W, range<-2047, 2048>>;
template <class W> using power_of_two = constant<W, range<2, (std::int64_t{1} << (bits_of<W> - 2))>, where<op::eq<op::popcount<self>, lit<1>>>>;

template <class W> struct negate            : rule<op::neg<rs1<W>>,                   negated<W, rs1<W>>> {};
template <class W> struct invert            : rule<op::bit_not<full1<W>>,             as<W, inverted<isa_of<W>, full1<W>>>> {};
template <class W> struct subtract_constant : rule<op::sub<rs1<W>, negatable<W>>,     emit<ADDI<W>, rs1<W>, op::neg<negatable<W>>>> {};
template <class W> struct multiply_by_shift : rule<op::mul<rs1<W>, power_of_two<W>>,  emit<SLLI<W>, rs1<W>, op::ctz<power_of_two<W>>>> {};
template <class W> struct divide_by_shift   : rule<op::udiv<rs1<W>, power_of_two<W>>, emit<SRLI<W>, rs1<W>, op::ctz<power_of_two<W>>>> {};
// clang-format on

/// There are no bitwise W instructions, since the whole ones keep a value sign-extended.
template <class X, template <class...> class Operation, template <class> class Instruction,
          class Second>
struct narrow_bitwise : rule<Operation<full1<narrow<X>>, Second>,
                             as<narrow<X>, emit<Instruction<X>, full1<narrow<X>>, Second>>> {};

template <class X, template <class...> class Operation, template <class> class OnRegisters,
          template <class> class OnImmediate>
using bitwise = group<OnRegisters<X>, OnImmediate<X>,
                      on_rv64<X, narrow_bitwise<X, Operation, OnRegisters, full2<narrow<X>>>,
                              narrow_bitwise<X, Operation, OnImmediate, imm12<narrow<X>>>>>;

/// Applies a family to whole registers and, on RV64, to narrow values.
template <class X, template <class> class... Members>
using at_each_width = group<Members<X>..., on_rv64<X, Members<narrow<X>>...>>;

template <class X>
using arithmetic =
    group<at_each_width<X, ADD, SUB, SLL, SRL, SRA, ADDI, SLLI, SRLI, SRAI, negate, invert,
                        subtract_constant, multiply_by_shift, divide_by_shift>,
          bitwise<X, op::bit_xor, XOR, XORI>, bitwise<X, op::bit_or, OR, ORI>,
          bitwise<X, op::bit_and, AND, ANDI>, SLT<X>, SLTU<X>, SLTI<X>, SLTIU<X>>;

} // namespace ctisel::inline v1::riscv
