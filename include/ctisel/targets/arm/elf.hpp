// What Arm's ABI says of object files.
#pragma once

#include <ctisel/linking.hpp>
#include <ctisel/targets/arm/atomics.hpp>

namespace ctisel::inline v1::arm {

/// The ABI's relocation types, without their prefix `R_ARM_`.
namespace relocation_type {
inline constexpr unsigned abs32 = 2, thm_call = 10, thm_jump24 = 30;
}

/// The build attributes, by which a linker refuses to mix architectures or ways to pass floats.
template <class X>
inline constexpr auto build_attributes = [] {
    // clang-format off
    constexpr char bytes[] = {
        'A', 33, 0, 0, 0, 'a', 'e', 'a', 'b', 'i', 0, 1, 23, 0, 0, 0,      // They hold for the whole file.
        6,  has<X, dsp> ? 13 : has<X, thumb2> ? 10 : 12,                   // CPU_arch
        7,  'M',                                                           // CPU_arch_profile
        9,  has<X, thumb2> ? 2 : 1,                                        // THUMB_ISA_use
        10, has<X, double_precision> ? 8 : has<X, single_precision> ? 6 : 0, // FP_arch
        23, 3,                                                             // ABI_FP_number_model: IEEE 754
        24, 1,                                                             // ABI_align_needed: 8 bytes
        25, 1,                                                             // ABI_align_preserved: 8 bytes
        27, has<X, single_precision> && !has<X, double_precision> ? 1 : 0, // ABI_HardFP_use
        28, has<X, hard_float> ? 1 : 0,                                    // ABI_VFP_args
        0};
    // clang-format on
    return fixed_string(bytes);
}();

inline constexpr unsigned eabi_version_5 = 0x05000000;

template <class X>
struct elf
    : linking::facts<
          linking::elf_machine<40, 32, eabi_version_5>, linking::code_alignment<4>,
          linking::implicit_addends, linking::function_address_bits<1>,
          linking::extra_section<".ARM.attributes", 0x70000003, build_attributes<X>>,
          linking::pointer_relocation<relocation_type::abs32>,
          linking::call<BL, relocation_type::thm_call>,
          linking::call<VARIADIC<X, "BL", global, "bl $symbol", call_word>,
                        relocation_type::thm_call>,
          linking::call<typename synchronised<X, i64>::compare_and_swap, relocation_type::thm_call>,
          linking::call<TAIL_B, relocation_type::thm_jump24>,
          linking::address<DATA_SYMBOL, relocation_type::abs32>,
          linking::routines<default_first_routine, routine_names>> {};

} // namespace ctisel::inline v1::arm
