// What the System V ABI says of object files on x86-64, and how a JIT reaches a far address.
#pragma once

#include <ctisel/linking.hpp>
#include <ctisel/targets/x86_64/addresses.hpp>
#include <ctisel/targets/x86_64/control.hpp>

namespace ctisel::inline v1::x86_64 {

/// The ABI's relocation types, without their prefix `R_X86_64_`.
namespace relocation_type {
inline constexpr unsigned abs64 = 1, pc32 = 2, plt32 = 4;
} // namespace relocation_type

// clang-format off
struct elf : linking::facts<
    linking::elf_machine<62, 64>, linking::code_alignment<16>, linking::padding<0xCC>,
    linking::pointer_relocation<relocation_type::abs64>,
    linking::offset_relocation<relocation_type::pc32>,
    linking::call<CALL, relocation_type::plt32>,
    linking::call<tail_jump, relocation_type::plt32>,
    linking::address<at_symbol, relocation_type::pc32>,
    linking::address<LEA64s, relocation_type::pc32>,
    linking::through_slot<LEA64s, wide_from_symbol<0x8B>, relocation_type::pc32>,
    linking::far_data<far_data>,
    linking::jump_stub<octets<0xFF, 0x25, 2, 0, 0, 0, 0xCC, 0xCC>>, // jmp [rip + 2]
    linking::dwarf_numbers<0, registers<"rax", "rdx", "rcx", "rbx", "rsi", "rdi", "rbp", "rsp",
                                        "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15">>,
    linking::return_address_column<16>, linking::dwarf_numbers<17, FR64>> {};
// clang-format on

} // namespace ctisel::inline v1::x86_64
