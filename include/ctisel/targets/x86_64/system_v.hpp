// The System V calling convention, and the code that the register allocator adds on x86-64.
#pragma once

#include <ctisel/convention.hpp>
#include <ctisel/targets/x86_64/arithmetic.hpp>
#include <ctisel/targets/x86_64/control.hpp>
#include <ctisel/targets/x86_64/moves.hpp>
#include <ctisel/targets/x86_64/sse.hpp>

namespace ctisel::inline v1::x86_64 {

using on_stack = emit<at_base_disp, stack_top, arg<1>>;

// clang-format off
template <class Class, class Copy, class Store, class Load>
using moved_with = group<to_copy<Class, emit<Copy, arg<0>, arg<1>>>,
                         to_spill<Class, emit<Store, on_stack, arg<0>>>,
                         to_reload<Class, emit<Load, arg<0>, on_stack>>>;

template <class Row, class Immediate>
using adjust_stack = emit<ALUri<Row, w64, Immediate>, stack_top, stack_top, arg<0>>;

/// Any convention on x86-64 needs these. Narrower integers move as 32 bits.
using stack_and_moves = group<
    stack_pointer<"rsp">, stack_word<8>, return_address_bytes<8>, stack_guard_bytes<4096>,
    moved_with<GR64, MOVrr<w64>,   MOVmr<w64>, MOVrm<w64>>,
    moved_with<GR32, MOVrr<w32>,   MOVmr<w32>, MOVrm<w32>>,
    moved_with<FR64, MOVAPSrr<sd>, MOVSmr<sd>, MOVSrm<sd>>,
    moved_with<FR32, MOVAPSrr<ss>, MOVSmr<ss>, MOVSrm<ss>>,
    to_push<GR64, emit<PUSH64r, arg<0>>>,
    to_pop<GR64, emit<POP64r, arg<0>>>,
    to_jump<emit<JMP, arg<0>>>,
    frame_pointer<GR64, "rbp", 16>, to_set_frame_pointer<emit<MOVrr<w64>, reg<"rbp">, stack_top>>,
    to_grow_stack<signed_bits<8>, adjust_stack<SUB, ib>>,
    to_grow_stack<adjust_stack<SUB, id>>,
    to_shrink_stack<signed_bits<8>, adjust_stack<ADD, ib>>,
    to_shrink_stack<adjust_stack<ADD, id>>,
    to_probe_stack<emit<MOVmr<w32>, emit<at_base, stack_top>, reg<"eax">>>>;

struct system_v : convention<stack_and_moves, stack_alignment<16>,
    arguments_in<GR64, "rdi", "rsi", "rdx", "rcx", "r8", "r9">,
    arguments_in<FR64, "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7">,
    results_in<GR64, "rax", "rdx">,
    results_in<FR64, "xmm0", "xmm1">,
    callee_saved<GR64, "rbx", "rbp", "r12", "r13", "r14", "r15">> {};
// clang-format on

} // namespace ctisel::inline v1::x86_64
