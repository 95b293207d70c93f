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

struct RET : instruction<assembly<"ret">, bytes<1>, pattern<op::ret<>>, encoding<octets<0xC3>>,
    operands<variable_operands>> {};
struct UD2 : instruction<assembly<"ud2">, bytes<2>, pattern<op::trap<>>, encoding<octets<0x0F, 0x0B>>> {};
// clang-format on

using control_flow = group<JMP, JCC, JMP_TABLE, narrow_jump_table, CALL, CALLr, CALLm, RET, UD2>;

} // namespace ctisel::inline v1::x86_64
