// What Arm's ABI says of object files on AArch64, and how a JIT reaches a far address.
#pragma once

#include <ctisel/linking.hpp>
#include <ctisel/targets/aarch64/control.hpp>

namespace ctisel::inline v1::aarch64 {

/// The ABI's relocation types, without their prefix `R_AARCH64_`.
namespace relocation_type {
inline constexpr unsigned abs64 = 257, prel32 = 261, adr_prel_pg_hi21 = 275, add_abs_lo12_nc = 277;
inline constexpr unsigned jump26 = 282, call26 = 283, ldst64_abs_lo12_nc = 286;
} // namespace relocation_type

// clang-format off
using page_and_load =
    encoding<page_of<global>, layout<binary<"1111100101">, bits<12, slice<global, 11, 3>>, rd<w64>, rd<w64>>>;

struct elf : linking::facts<
    linking::elf_machine<183, 64>, linking::code_alignment<16>,
    linking::pointer_relocation<relocation_type::abs64>,
    linking::offset_relocation<relocation_type::prel32>,
    linking::call<BL, relocation_type::call26>,
    linking::call<tail_jump, relocation_type::jump26>,
    linking::address<ADRP_ADD, relocation_type::adr_prel_pg_hi21, relocation_type::add_abs_lo12_nc>,
    linking::through_slot<ADRP_ADD, page_and_load,
                          relocation_type::adr_prel_pg_hi21, relocation_type::ldst64_abs_lo12_nc>,
    linking::jump_stub<layout<binary<"01011000">, bits<19, lit<2>>, lit<16>>, // ldr x16, .+8
                       branch_to_register<"00", lit<16>>>,
    linking::dwarf_numbers<0, GPR64_SP>, linking::dwarf_numbers<64, FPR64>> {};
// clang-format on

} // namespace ctisel::inline v1::aarch64
