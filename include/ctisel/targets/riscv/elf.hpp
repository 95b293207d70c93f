// What the RISC-V ABI says of object files, and how a JIT reaches a far address.
#pragma once

#include <ctisel/linking.hpp>
#include <ctisel/targets/riscv/control.hpp>
#include <ctisel/targets/riscv/routines.hpp>

namespace ctisel::inline v1::riscv {

/// The ABI's relocation types, without their prefix `R_RISCV_`.
namespace relocation_type {
inline constexpr unsigned abs32 = 1, abs64 = 2, jal = 17, call_plt = 19, pcrel32 = 57;
inline constexpr auto pcrel_hi20 = 23U;
inline constexpr auto pcrel_lo12_i = linking::paired<24>;
} // namespace relocation_type

/// They say whether code may be compressed, and which floats travel in float registers.
template <class X>
inline constexpr unsigned elf_flags = (has<X, C> ? 1 : 0) | (has<X, D>   ? 4
                                                             : has<X, F> ? 2
                                                                         : 0);

// clang-format off
template <class X, class Offset, class Rd>
using load_pointer = i_type<Offset, Rd, X::xlen == 32 ? 0b010 : 0b011, Rd, major::load>;

template <class X, class Distance = op::sub<global<X>, here>>
using slot_load = encoding<upper_distance<X, Distance, rd<X>>, load_pointer<X, lo12<Distance>, rd<X>>>;

template <class X>
struct elf : linking::facts<
    linking::elf_machine<243, X::xlen, elf_flags<X>>, linking::code_alignment<4>,
    linking::pointer_relocation<X::xlen == 32 ? relocation_type::abs32 : relocation_type::abs64>,
    linking::offset_relocation<relocation_type::pcrel32>,
    linking::call<CALL<X>, relocation_type::call_plt, 0>,
    linking::call<JAL<X>, relocation_type::jal>,
    linking::call<tail_jump<X>, relocation_type::call_plt, 0>,
    linking::address<LLA<X>, relocation_type::pcrel_hi20, relocation_type::pcrel_lo12_i>,
    linking::through_slot<LLA<X>, slot_load<X>, relocation_type::pcrel_hi20, relocation_type::pcrel_lo12_i>,
    linking::routines<first_routine, routine_names>,
    linking::jump_stub<u_type<lit<0>, x31, major::auipc>, load_pointer<X, lit<16>, x31>,
                       i_type<lit<0>, x31, 0, x0, major::jalr>, unit<32, field<31, 0, lit<0>>>>,
    linking::dwarf_numbers<0, x_registers>, with<X, F, linking::dwarf_numbers<32, f_registers>>> {};
// clang-format on

} // namespace ctisel::inline v1::riscv
