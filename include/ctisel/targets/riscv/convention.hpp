// The standard calling conventions, ilp32 to lp64d, and the code that the register allocator adds.
#pragma once

#include <ctisel/convention.hpp>
#include <ctisel/targets/riscv/floats.hpp>

namespace ctisel::inline v1::riscv {

// clang-format off
template <class X, class K> using above_stack = group<emit<LI<X>, scratch, K>, emit<ADD<X>, scratch, scratch, sp>>;

template <class X, class Class, class Copy, class Store, class Load>
using moved_with = group<to_copy<Class, Copy>,
    to_spill<Class,  signed_bits<12>,       emit<Store, at<X, sp, arg<1>>, arg<0>>>,
    to_spill<Class,  above_stack<X, arg<1>>, emit<Store, at<X, scratch>, arg<0>>>,
    to_reload<Class, signed_bits<12>,       emit<Load, arg<0>, at<X, sp, arg<1>>>>,
    to_reload<Class, above_stack<X, arg<1>>, emit<Load, arg<0>, at<X, scratch>>>>;

template <class T> using float_copy = emit<FSGNJ<T>, arg<0>, arg<1>, arg<1>>;

/// Any convention on RISC-V needs these. Narrower integers move as whole registers.
template <class X>
using stack_and_moves = group<
    stack_pointer<"sp">, stack_word<X::xlen / 8>, link_register<GPR<X>, "ra">, stack_guard_bytes<4096>,
    moved_with<X, GPR<X>, emit<ADDI<X>, arg<0>, arg<1>, lit<0>>, store_for<X>, load_for<X>>,
    with<X, F, moved_with<X, FPR32, float_copy<float32<X>>, FSW<X>, FLW<X>>>,
    with<X, D, moved_with<X, FPR64, float_copy<float64<X>>, FSD<X>, FLD<X>>>,
    to_jump<emit<J<X>, arg<0>>>,
    frame_pointer<GPR<X>, "s0", 0>, to_set_frame_pointer<emit<ADDI<X>, reg<"s0">, sp, lit<16>>>,
    to_grow_stack<range<0, 2048>,   emit<ADDI<X>, sp, sp, op::neg<arg<0>>>>,
    to_grow_stack<emit<LI<X>, scratch, arg<0>>, emit<SUB<X>, sp, sp, scratch>>,
    to_shrink_stack<range<0, 2047>, emit<ADDI<X>, sp, sp, arg<0>>>,
    to_shrink_stack<emit<LI<X>, scratch, arg<0>>, emit<ADD<X>, sp, sp, scratch>>,
    to_probe_stack<emit<SW<X>, at<X, sp>, zero>>,
    to_reach_slot<ADDI_SLOT<X>, range<2048, INT32_MAX>, emit<LI<X>, arg<0>, arg<1>>, emit<ADD<X>, arg<0>, arg<0>, sp>>,
    opposites<if_eq<X>, if_ne<X>>, opposites<if_lt<X>, if_ge<X>>, opposites<if_ltu<X>, if_geu<X>>,
    with<X, C, prefers<GPR<X>, "a0", "a1", "a2", "a3", "a4", "a5", "s0", "s1">, prefers_in_place>>;

template <class X, class FPR = std::conditional_t<has<X, D>, FPR64, FPR32>>
using float_roles = group<
    arguments_in<FPR, "fa0", "fa1", "fa2", "fa3", "fa4", "fa5", "fa6", "fa7">,
    results_in<FPR, "fa0", "fa1">,
    callee_saved<FPR, "fs0", "fs1", "fs2", "fs3", "fs4", "fs5", "fs6", "fs7", "fs8", "fs9", "fs10", "fs11">,
    overflows_into<FPR, GPR<X>>,
    with<X, C, prefers<FPR, "fa0", "fa1", "fa2", "fa3", "fa4", "fa5", "fs0", "fs1">>>;

/// Floats travel in float registers as far as the configuration has them.
template <class X>
struct standard_calls : convention<stack_and_moves<X>, stack_alignment<16>, pair_alignment<8>,
    unnamed_arguments_overflow, unnamed_pairs_start_even,
    arguments_in<GPR<X>, "a0", "a1", "a2", "a3", "a4", "a5", "a6", "a7">,
    results_in<GPR<X>, "a0", "a1">,
    callee_saved<GPR<X>, "s0", "s1", "s2", "s3", "s4", "s5", "s6", "s7", "s8", "s9", "s10", "s11">,
    with<X, F, float_roles<X>>> {};
// clang-format on

} // namespace ctisel::inline v1::riscv
