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

/// An assembler relaxes a branch only as far as a jal reaches, which here starts at this byte.
template <unsigned Start, fixed_string... Text>
using beyond_jal = far_assembly<(1U << 20U) - Start, (1U << 20U) - 6, Text...>;

template <class X, class Jal = j_type<distance<>, x0>, class Far = far_jump<X, 0>>
struct J : instruction<spelled<"$to", "j">, bytes<least_size<X>>, pattern<op::jump<destination>>,
    beyond_jal<0, "jump $to, t6">,
    encoding<std::conditional_t<has<X, C>, relaxed<c_j<distance<>>, Jal, Far>, relaxed<Jal, Far>>>> {};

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

template <class X, unsigned Links>
using through_register = group<often_short<X>,
    encoding<shortest<X, i_type<lit<0>, rs1<X>, 0, lit<Links>, major::jalr>, c_jalr<Links, rs1<X>>>>>;

// The three ways to call. The distance is not known when the size is chosen, so none is c.jal.
template <class X>
using by_call = group<assembly<"call $symbol">, lacks<near_calls>, far_access<X, global<X>, x1, major::jalr>>;
template <class X>
using by_jal  = group<assembly<"jal $symbol">, needs<near_calls>, encoding<j_type<op::sub<global<X>, here>, x1>>>;
template <class X>
using by_jalr = group<assembly<"jalr $rs1">, cycles<2>, through_register<X, 1>>;

/// The convention says which registers a call changes.
template <template <class...> class Call, class... Operands>
using calling = group<operands<Operands..., variable_operands>, pattern<Call<Operands...>>>;

template <class X> struct CALL : instruction<name<"CALL">, calling<op::call, global<X>>, by_call<X>, pseudo> {};
template <class X> struct JAL  : instruction<name<"JAL">,  calling<op::call, global<X>>, by_jal<X>> {};
template <class X> struct JALR : instruction<name<"JALR">, calling<op::call, rs1<X>>,    by_jalr<X>> {};

template <fixed_string Name, class Callee, class Way>
struct variadic : instruction<shared::addition<"VARIADIC", Name>, waive<"operand-not-encoded">,
    calling<op::variadic_call, Callee, shared::named_count>, Way> {};

/// The assembler's `tail` would overwrite t1, to which a convention may give a role.
template <class X>
struct tail_jump : instruction<shared::addition<"TAIL", "JUMP">, assembly<"jump $symbol, t6">, clobbers<scratch>,
    calling<op::tail_call, global<X>>, far_access<X, global<X>, x0, major::jalr, x31>> {};

template <class X, fixed_string Family, template <class...> class Operation>
struct jump_to_register : instruction<shared::addition<Family, "JR">, assembly<"jr $rs1$($)">, cycles<2>,
    calling<Operation, rs1<X>>, through_register<X, 0>> {};

template <class X>
struct lla_label : instruction<shared::addition<"LABEL", "LLA">, assembly<"lla $rd, $to">,
    computes<X, op::label_address<destination>>, far_access<X, destination>> {};

template <class X>
struct RET : instruction<name<"RET">, assembly<"ret">, calling<op::ret>, bytes<least_size<X>>,
    encoding<std::conditional_t<has<X, C>, c_jalr<0, x1>, i_type<lit<0>, x1, 0, x0, major::jalr>>>> {};

/// Without C it is a write to the read-only cycle counter.
template <class X>
using unimp_bytes = std::conditional_t<has<X, C>, c_unimp, i_type<lit<-0x400>, x0, 0b001, x0, major::system>>;

template <class X>
struct UNIMP : instruction<name<"UNIMP">, assembly<"unimp">, pattern<op::trap<>>, bytes<least_size<X>>,
    encoding<unimp_bytes<X>>> {};

/// It traps where a division by the register would.
template <class X>
struct TRAP_IF_ZERO : instruction<pseudo, name<"TRAP_IF_ZERO">, assembly<"bnez $rs1, 1f\nunimp\n1:">,
    bytes<4 + least_size<X>>, meaning<op::trapping_udiv<rs1<X>, rs1<X>>>,
    encoding<shortest<X, b_type<lit<4 + least_size<X>>, x0, rs1<X>, lit<1>>, c_branch<lit<4>, x0, rs1<X>, lit<1>>>,
             unimp_bytes<X>>> {};

/// It keeps `rs1` if the condition holds. Otherwise `Move`, which has `Size` bytes, copies `rs2`.
template <class W, fixed_string Name, fixed_string Mnemonic, unsigned Size, class Move,
          class Rd = out<"rd", class_of<W>, tied_to<"rs1">>>
using select_instruction = instruction<pseudo, name<Name>, assembly<"b$cc, 1f\n", Mnemonic, " $rd, $rs2\n1:">,
    bytes<4 + Size>, cycles<2>, pattern<set<Rd, op::select<cc, rs1<W>, rs2<W>>>>,
    encoding<shortest<isa_of<W>, long_branch<lit<4 + Size>>, short_branch<lit<2 + Size>>>, Move>>;

template <class X, class Rd = rd<X>, class Rs = rs2<X>>
struct SELECT : select_instruction<X, "SELECT", "mv", least_size<X>, std::conditional_t<has<X, C>,
    first_fit<c_li<Rd, Rs, lit<0>>, c_mv<Rd, x0, Rs>>, i_type<lit<0>, Rs, 0, Rd, major::op_imm>>> {};

template <class W> using select_between = shares<W, op::select, SELECT<isa_of<W>>, cc, full1<W>, full2<W>>;

template <class X>
using control_flow = group<J<X>, BRANCH<X>, JUMP_TABLE<X>, RET<X>, UNIMP<X>, TRAP_IF_ZERO<X>, SELECT<X>,
    without<X, near_calls, CALL<X>, variadic<"CALL", global<X>, by_call<X>>>,
    with<X, near_calls,    JAL<X>,  variadic<"JAL",  global<X>, by_jal<X>>>,
    JALR<X>, variadic<"JALR", rs1<X>, by_jalr<X>>, tail_jump<X>, jump_to_register<X, "TAIL", op::tail_call>,
    jump_to_register<X, "INDIRECT", op::indirect_jump>, lla_label<X>, on_rv64<X, select_between<narrow<X>>>>;
// clang-format on

} // namespace ctisel::inline v1::riscv
