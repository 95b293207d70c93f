// Jumps, branches, calls and traps, and the selection of a value by a branch over a move.
#pragma once

#include <ctisel/targets/riscv/conditions.hpp>
#include <ctisel/targets/riscv/constants.hpp>

namespace ctisel::inline v1::riscv {

using destination = label<"to">;
/// The distance to the label from the part of an instruction that starts at this byte.
template <unsigned Start = 0>
using distance = op::sub<destination, op::add<here, lit<Start>>>;

// clang-format off
using code_field = piece_of<cc, "code">;
using rs1_field = piece_of<cc, "rs1">;
using rs2_field = piece_of<cc, "rs2">;
using opposite_code = op::bit_xor<code_field, lit<1>>;

template <class Offset, class Code = code_field> using long_branch  = b_type<Offset, rs2_field, rs1_field, Code>;
template <class Offset, class Code = code_field> using short_branch = c_branch<Offset, rs2_field, rs1_field, Code>;

template <class X, unsigned Start> using far_jump = pc_relative<X, distance<Start>, x31, x0, major::jalr>;
template <class X, class Short, class... Longer>
using reaching = std::conditional_t<has<X, C>, relaxed<Short, Longer...>, relaxed<Longer...>>;

/// An assembler relaxes a branch only as far as a jal reaches, which here starts at this byte.
template <unsigned Start, fixed_string... Text>
using beyond_jal = far_assembly<(1U << 20U) - Start, (1U << 20U) - 6, Text...>;

template <class X>
struct J : instruction<spelled<"$to", "j">, bytes<least_size<X>>, pattern<op::jump<destination>>,
    beyond_jal<0, "jump $to, t6">,
    encoding<reaching<X, c_j<distance<>>, j_type<distance<>, x0>, far_jump<X, 0>>>> {};

using branch_over_jump   = group<long_branch<lit<8>, opposite_code>, j_type<distance<4>, x0>>;
using c_branch_over_jump = group<short_branch<lit<6>, opposite_code>, j_type<distance<2>, x0>>;
template <class X> using branch_over_far_jump = group<long_branch<lit<12>, opposite_code>, far_jump<X, 4>>;

template <class X>
struct BRANCH : instruction<name<"BRANCH">, assembly<"b$cc, $to">, pattern<op::branch<cc, destination>>,
    beyond_jal<4, ".option push\n.option norvc\nb$!cc, 1f\njump $to, t6\n.option pop\n1:">,
    encoding<std::conditional_t<has<X, C>,
        relaxed<short_branch<distance<>>, long_branch<distance<>>, c_branch_over_jump, branch_over_jump,
                branch_over_far_jump<X>>,
        relaxed<long_branch<distance<>>, branch_over_jump, branch_over_far_jump<X>>>>> {};

template <class X> using table_entry = out<"entry", GPR<X>, early_clobber>;

/// It jumps into the table that follows, whose entries have `1 << Shift` bytes.
template <class X, unsigned Shift, class Entry>
using table_of = group<shift_type<0, lit<Shift>, rs1<X>, 0b001, table_entry<X>, major::op_imm>,
                       u_type<lit<0>, x31, major::auipc>,
                       r_type<0, table_entry<X>, x31, 0b000, x31, major::op>,
                       i_type<lit<12>, x31, 0, x0, major::jalr>,
                       label_table<Entry>>;

template <unsigned Shift, fixed_string Entry>
inline constexpr auto table_text = joined<".option push\n"
                                          ".option norvc\n"
                                          "slli $entry, $rs1, ", decimal<Shift>, "\n"
                                          "auipc t6, 0\n"
                                          "add t6, t6, $entry\n"
                                          "jr 12(t6)$(\n", Entry, "$)\n"
                                          ".option pop">;

using entry_distance = op::sub<each_label, each_entry>;

/// The table holds jumps, which unlike offsets need no more alignment than the code around them. If
/// one of them must be a far jump, all are.
template <class X>
struct JUMP_TABLE : instruction<pseudo, name<"JUMP_TABLE">, bytes<16>, cycles<5>,
    operands<table_entry<X>, rs1<X>, variable_operands>, pattern<op::jump_table<rs1<X>>>, clobbers<scratch>,
    waive<"clobbered-state">, // The scratch register holds nothing of value, with any convention.
    assembly<table_text<2, "j $*">>, beyond_jal<16, table_text<3, "jump $*, t6">>,
    encoding<relaxed<table_of<X, 2, j_type<entry_distance, x0>>,
                     table_of<X, 3, pc_relative<X, entry_distance, x31, x0, major::jalr>>>>> {};

template <class X, class Callee> using call_bytes = pc_relative<X, op::sub<Callee, here>, x1, x1, major::jalr>;

/// The convention says which registers a call changes.
template <class Callee, class... Attributes>
using call_through = instruction<operands<Callee, variable_operands>, pattern<op::call<Callee>>, Attributes...>;

template <class X>
struct CALL : call_through<global<X>, pseudo, spelled<"$symbol", "call">, bytes<8>, cycles<2>, lacks<near_calls>,
    encoding<call_bytes<X, global<X>>>> {};

/// The distance is not known when the size is chosen, so this is never c.jal.
template <class X>
struct JAL : call_through<global<X>, spelled<"$symbol", "jal">, needs<near_calls>,
    encoding<j_type<op::sub<global<X>, here>, x1>>> {};

template <class X>
struct JALR : call_through<rs1<X>, spelled<"$rs1", "jalr">, cycles<2>,
    encoded_as<X, i_type<lit<0>, rs1<X>, 0, x1, major::jalr>, c_jalr<1, rs1<X>>>> {};

template <fixed_string Name, class Callee, class... Attributes>
struct variadic_call_through : instruction<shared::addition<"VARIADIC", Name>, waive<"operand-not-encoded">,
    operands<Callee, shared::named_count, variable_operands>,
    pattern<op::variadic_call<Callee, shared::named_count>>, Attributes...> {};

template <class X, unsigned Links>
using through_register = encoded_as<X, i_type<lit<0>, rs1<X>, 0, lit<Links>, major::jalr>, c_jalr<Links, rs1<X>>>;

template <class X>
using variadic_calls = group<
    variadic_call_through<"JALR", rs1<X>, assembly<"jalr $rs1">, cycles<2>, through_register<X, 1>>,
    without<X, near_calls, variadic_call_through<"CALL", global<X>, assembly<"call $symbol">, bytes<8>, cycles<2>,
                                                 lacks<near_calls>, encoding<call_bytes<X, global<X>>>>>,
    with<X, near_calls, variadic_call_through<"JAL", global<X>, assembly<"jal $symbol">, needs<near_calls>,
                                              encoding<j_type<op::sub<global<X>, here>, x1>>>>>;

/// The assembler's `tail` would overwrite t1, to which a convention may give a role.
template <class X>
struct tail_jump : instruction<shared::addition<"TAIL", "JUMP">, assembly<"jump $symbol, t6">, bytes<8>, cycles<2>,
    operands<global<X>, variable_operands>, pattern<op::tail_call<global<X>>>, clobbers<scratch>,
    encoding<pc_relative<X, op::sub<global<X>, here>, x31, x0, major::jalr>>> {};

template <class X, fixed_string Family, template <class...> class Operation>
struct jump_to_register : instruction<shared::addition<Family, "JR">, assembly<"jr $rs1$($)">, cycles<2>,
    operands<rs1<X>, variable_operands>, pattern<Operation<rs1<X>>>, through_register<X, 0>> {};

template <class X>
struct lla_label : instruction<shared::addition<"LABEL", "LLA">, assembly<"lla $rd, $to">, bytes<8>, cycles<2>,
    computes<X, op::label_address<destination>>, encoding<pc_relative<X, distance<>, rd<X>, rd<X>, major::op_imm>>> {};

/// An instruction without operands, which always has its shortest encoding.
template <class X, fixed_string Text, class Bytes, class... More>
using bare = instruction<name<capitals<Text>>, assembly<Text>, bytes<least_size<X>>, encoding<Bytes>, More...>;

template <class X>
struct RET : bare<X, "ret", std::conditional_t<has<X, C>, c_jalr<0, x1>, i_type<lit<0>, x1, 0, x0, major::jalr>>,
    operands<variable_operands>, pattern<op::ret<>>> {};

/// Without C it is a write to the read-only cycle counter.
template <class X>
using unimp_bytes = std::conditional_t<has<X, C>, c_unimp, i_type<lit<-0x400>, x0, 0b001, x0, major::system>>;

template <class X> struct UNIMP : bare<X, "unimp", unimp_bytes<X>, pattern<op::trap<>>> {};

/// It traps where a division by the register would.
template <class X>
struct TRAP_IF_ZERO : instruction<pseudo, name<"TRAP_IF_ZERO">, assembly<"bnez $rs1, 1f\nunimp\n1:">,
    bytes<4 + least_size<X>>, meaning<op::trapping_udiv<rs1<X>, rs1<X>>>,
    encoding<shortest<X, b_type<lit<4 + least_size<X>>, x0, rs1<X>, lit<1>>, c_branch<lit<4>, x0, rs1<X>, lit<1>>>,
             unimp_bytes<X>>> {};

template <class W> using chosen = out<"rd", class_of<W>, tied_to<"rs1">>;

/// It keeps `rs1` if the condition holds. Otherwise `Move`, which has `Size` bytes, copies `rs2`.
template <class W, fixed_string Name, fixed_string Mnemonic, unsigned Size, class Move>
using select_instruction = instruction<pseudo, name<Name>, assembly<"b$cc, 1f\n", Mnemonic, " $rd, $rs2\n1:">,
    bytes<4 + Size>, cycles<2>, pattern<set<chosen<W>, op::select<cc, rs1<W>, rs2<W>>>>,
    encoding<shortest<isa_of<W>, long_branch<lit<4 + Size>>, short_branch<lit<2 + Size>>>, Move>>;

template <class X, class Rd = rd<X>, class Rs = rs2<X>>
using mv_bytes = std::conditional_t<has<X, C>, first_fit<c_li<Rd, Rs, lit<0>>, c_mv<Rd, x0, Rs>>,
                                               i_type<lit<0>, Rs, 0, Rd, major::op_imm>>;

template <class X> struct SELECT : select_instruction<X, "SELECT", "mv", least_size<X>, mv_bytes<X>> {};

template <class W, class A = full1<W>, class B = full2<W>>
struct select_between : rule<op::select<cc, A, B>, as<W, emit<SELECT<isa_of<W>>, cc, A, B>>> {};

template <class X, class Value> using zero_extended_word = emit<SRLI<X>, emit<SLLI<X>, Value, lit<32>>, lit<32>>;

template <class X, class Index = rs1<other_int<X>>>
struct narrow_jump_table : rule<op::jump_table<Index>, emit<JUMP_TABLE<X>, zero_extended_word<X, Index>>> {};
// clang-format on

template <class X>
using control_flow =
    group<J<X>, BRANCH<X>, JUMP_TABLE<X>, without<X, near_calls, CALL<X>>,
          with<X, near_calls, JAL<X>>, JALR<X>, RET<X>, UNIMP<X>, TRAP_IF_ZERO<X>, SELECT<X>,
          on_rv64<X, select_between<narrow<X>>, narrow_jump_table<X>>, variadic_calls<X>,
          tail_jump<X>, jump_to_register<X, "TAIL", op::tail_call>,
          jump_to_register<X, "INDIRECT", op::indirect_jump>, lla_label<X>>;

} // namespace ctisel::inline v1::riscv
