// Branches, calls and traps.
#pragma once

#include <ctisel/targets/x86_64/conditions.hpp>

namespace ctisel::inline v1::x86_64 {

using destination = label<"to">;

// clang-format off
struct JMP : instruction<assembly<"jmp $to">, bytes<2>, pattern<op::jump<destination>>,
    encoding<relaxed<group<octets<0xEB>, relative<8, destination>>,
                     group<octets<0xE9>, relative<32, destination>>>>> {};

struct JCC : instruction<assembly<"j$cc $to">, bytes<2>, pattern<op::branch<cc, destination>>,
    encoding<relaxed<group<plus_condition<0x70>, relative<8, destination>>,
                     group<octets<0x0F>, plus_condition<0x80>, relative<32, destination>>>>> {};

using table_base = out<"table", GR64, early_clobber>;
using table_entry = out<"entry", GR64, early_clobber>;

/// The table follows the jump, and holds each label's distance from the table's start.
struct JMP_TABLE : instruction<pseudo, bytes<16>, cycles<4>,
    operands<table_base, table_entry, index_register, variable_operands>,
    assembly<"lea $table, [rip + 2f]\n"
             "movsxd $entry, dword ptr [$table + 4*$index]\n"
             "add $entry, $table\n"
             "jmp $entry\n"
             "2:$(\n.long $* - 2b$)">,
    pattern<op::jump_table<index_register>>, clobbers_flags,
    encoding<rex<lit<1>, table_base, lit<0>, lit<0>>, octets<0x8D>, modrm<lit<0>, table_base, lit<5>>,
             signed_unit<32, op::sub<next_instruction, op::add<here, lit<7>>>>,
             rex<lit<1>, table_entry, index_register, table_base>, octets<0x63>,
             modrm<mod_for<table_base, lit<0>>, table_entry, lit<4>>, sib<lit<4>, table_base>,
             displacement_bytes<table_base, lit<0>>,
             direct<sized<w64, 0x01>, table_base, table_entry>,
             direct<sized<w32, 0xFF>, lit<4>, table_entry>,
             label_table<relative<32, each_label>>>> {};

struct narrow_jump_table : rule<op::jump_table<zeroed32>, emit<JMP_TABLE, zeroed32>> {};

/// The convention says which registers a call changes.
template <class Operand, class Callee, class... Attributes>
using call_through = instruction<operands<Operand, variable_operands>, pattern<op::call<Callee>>, clobbers_flags,
    Attributes...>;

struct CALL : call_through<global, global, assembly<"call $symbol">, bytes<5>, cycles<2>,
    encoding<octets<0xE8>, relative<32, global>>> {};
struct CALLr : call_through<ra<w64>, ra<w64>, assembly<"call $a">, bytes<2>, cycles<3>,
    encoding<direct<sized<w32, 0xFF>, lit<2>, ra<w64>>>> {};
struct CALLm : call_through<mem, loaded<w64>, assembly<"call qword ptr $m">, bytes<2>, cycles<3>,
    encoding<indirect<sized<w32, 0xFF>, lit<2>>>> {};

/// System V has the caller say in al how many vector registers it uses at most.
using vector_count = in<"vectors", GR32, fixed<"eax">>;
using shared::named_count;

template <fixed_string Name, class Callee, class... Attributes>
using variadic_call_through = instruction<shared::addition<"VARIADIC", Name>, waive<"operand-not-encoded">,
    operands<Callee, vector_count, named_count, variable_operands>, meaning<op::variadic_call<Callee, named_count>>,
    clobbers_flags, Attributes...>;

struct call_variadic : variadic_call_through<"CALL", global, assembly<"call $symbol">, bytes<5>, cycles<2>,
    encoding<octets<0xE8>, relative<32, global>>> {};
struct call_variadic_register : variadic_call_through<"CALLr", ra<w64>, assembly<"call $a">, bytes<2>, cycles<3>,
    encoding<direct<sized<w32, 0xFF>, lit<2>, ra<w64>>>> {};

template <class Callee, class Call>
struct with_all_vectors : rule<op::variadic_call<Callee, named_count>,
    emit<Call, Callee, constant<w32, 8>, named_count>> {};

struct tail_jump : instruction<shared::addition<"TAIL", "JMP">, assembly<"jmp $symbol">, bytes<5>,
    operands<global, variable_operands>, pattern<op::tail_call<global>>,
    encoding<octets<0xE9>, relative<32, global>>> {};

template <fixed_string Family, template <class...> class Operation>
struct jump_to_register : instruction<shared::addition<Family, "JMPr">, assembly<"jmp $a$($)">, bytes<2>, cycles<2>,
    operands<ra<w64>, variable_operands>, pattern<Operation<ra<w64>>>,
    encoding<direct<sized<w32, 0xFF>, lit<4>, ra<w64>>>> {};

struct lea_label : instruction<shared::addition<"LABEL", "LEA">, assembly<"lea $rd, [rip + $to]">, bytes<7>,
    computes<w64, op::label_address<destination>>,
    encoding<rex<lit<1>, rd<w64>, lit<0>, lit<0>>, octets<0x8D>, modrm<lit<0>, rd<w64>, lit<5>>,
             relative<32, destination>>> {};

struct RET : instruction<assembly<"ret">, bytes<1>, pattern<op::ret<>>, encoding<octets<0xC3>>,
    operands<variable_operands>> {};
struct UD2 : instruction<assembly<"ud2">, bytes<2>, pattern<op::trap<>>, encoding<octets<0x0F, 0x0B>>> {};
// clang-format on

using control_flow =
    group<JMP, JCC, JMP_TABLE, narrow_jump_table, CALL, CALLr, CALLm, RET, UD2, call_variadic,
          call_variadic_register, with_all_vectors<global, call_variadic>,
          with_all_vectors<ra<w64>, call_variadic_register>, tail_jump,
          jump_to_register<"TAIL", op::tail_call>, jump_to_register<"INDIRECT", op::indirect_jump>,
          lea_label>;

} // namespace ctisel::inline v1::x86_64
