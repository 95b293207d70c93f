// The standard calling convention, and the code that the register allocator adds.
#pragma once

#include <ctisel/convention.hpp>
#include <ctisel/targets/arm/floats.hpp>
#include <ctisel/targets/arm/stack.hpp>

namespace ctisel::inline v1::arm {

// clang-format off
using r0 = reg<"r0">;
using r1 = reg<"r1">;

// No register is kept free for a far slot. A spill borrows r0, or else r1 if it stores r0.
struct FIRST : register_class<holds<i32>, registers<"r0">> {};

using restores = waive<"recipe-scratch">;
using unprovable_list = waive<"untested-rule">;

/// ARMv6-M keeps a borrowed register in r12. A constant from the pool leaves the flags alone.
template <class X, class Register, class Offset>
using narrow_address = group<emit<LDR_CONSTANT<X>, Register, Offset>, emit<tADDsp, Register, Register>>;
template <class Register, class... Steps>
using borrowing_in_ip = group<restores, emit<tMOV, ip, Register>, Steps..., emit<tMOV, Register, ip>>;
template <class X, class Register>
using narrow_far_spill = borrowing_in_ip<Register, narrow_address<X, Register, arg<1>>,
    emit<tSTRi, Register, lit<0>, arg<0>>>;
template <class X, class Bytes>
using narrow_far_move = borrowing_in_ip<r0, emit<LDR_CONSTANT<X>, r0, Bytes>, emit<tMOVE_STACK, r0>>;

template <class X>
using narrow_moves = group<link_register<SAVED, "lr">, callee_saved<LOW, "r4", "r5", "r6", "r7">, slot_alignment<4>,
    to_copy<LOW, emit<tMOV, arg<0>, arg<1>>>, to_copy<SAVED, emit<tMOV, arg<0>, arg<1>>>,
    to_spill<LOW, range<0, 1020>, emit<tSTRsp, arg<1>, arg<0>>>,
    to_spill<LOW, only_for<FIRST>, narrow_far_spill<X, r1>>, to_spill<LOW, narrow_far_spill<X, r0>>,
    to_reload<LOW, range<0, 1020>, emit<tLDRsp, arg<0>, arg<1>>>,
    to_reload<LOW, narrow_address<X, arg<0>, arg<1>>, emit<tLDRi, arg<0>, arg<0>, lit<0>>>,
    to_reach_slot<tADD_SLOT, range<1021, INT32_MAX>, narrow_address<X, arg<0>, arg<1>>>,
    to_push_list<SAVED, unprovable_list, emit<tPUSH, arg<0>>>,
    to_pop_list<SAVED, range<1, 255>, unprovable_list, emit<tPOP, arg<0>>>,
    to_pop_and_return<RET, range<256, 511>, unprovable_list, emit<tPOP_RETURN, arg<0>>>,
    to_grow_stack<range<0, 508>, emit<tGROW, arg<0>>>,     to_grow_stack<narrow_far_move<X, op::neg<arg<0>>>>,
    to_shrink_stack<range<0, 508>, emit<tSHRINK, arg<0>>>, to_shrink_stack<narrow_far_move<X, arg<0>>>,
    to_probe_stack<emit<tSTRsp, lit<0>, r0>>>;

/// Later architectures push a borrowed register, which moves the slot four bytes further off.
template <class Register, class Offset>
using wide_address = group<emit<MOV32, Register, Offset>, emit<tADDsp, Register, Register>>;
template <class Register, class Access>
using borrowing = group<restores, emit<tPUSH1, Register>, wide_address<Register, op::add<arg<1>, lit<4>>>, Access,
    emit<tPOP1, Register>>;

template <template <class...> class Recipe, class Short, class Modified, class Twelve>
using adjusted_with = group<Recipe<range<0, 508>, emit<Short, arg<0>>>, Recipe<range<0, 4095>, emit<Twelve, arg<0>>>,
    Recipe<range<4096, 4096>, emit<Modified, arg<0>>>,
    Recipe<emit<Modified, op::bit_and<arg<0>, lit<0xFF00000>>>, emit<Modified, op::bit_and<arg<0>, lit<0xFF000>>>,
           emit<Twelve, op::bit_and<arg<0>, lit<0xFFF>>>>>;

using wide_moves = group<link_register<GPR, "lr">, callee_saved<GPR, "r4", "r5", "r6", "r7", "r8", "r9", "r10", "r11">,
    to_copy<GPR, emit<tMOV, arg<0>, arg<1>>>,
    to_spill<GPR, range<0, 4095>, emit<at_offset<STR>, sp, arg<1>, arg<0>>>,
    to_spill<GPR, only_for<FIRST>, borrowing<r1, emit<at_offset<STR>, r1, lit<0>, arg<0>>>>,
    to_spill<GPR, borrowing<r0, emit<at_offset<STR>, r0, lit<0>, arg<0>>>>,
    to_reload<GPR, range<0, 4095>, emit<at_offset<LDR>, arg<0>, sp, arg<1>>>,
    to_reload<GPR, emit<MOV32, arg<0>, arg<1>>, emit<at_index<LDR>, arg<0>, sp, arg<0>>>,
    to_reach_slot<ADD_SLOT, range<4096, INT32_MAX>, wide_address<arg<0>, arg<1>>>,
    to_push_list<GPR, unprovable_list, emit<PUSH, arg<0>>>, to_pop_list<GPR, unprovable_list, emit<POP, arg<0>>>,
    to_pop_and_return<RET, range<0x2000, 0x3FFF>, unprovable_list, emit<POP_RETURN, arg<0>>>,
    adjusted_with<to_grow_stack, tGROW, GROW, GROWW>, adjusted_with<to_shrink_stack, tSHRINK, SHRINK, SHRINKW>,
    to_probe_stack<emit<tSTRsp, lit<0>, r0>>,
    frame_pointer<GPR, "r7", 8>, to_set_frame_pointer<emit<tMOV, reg<"r7">, sp>>>;

template <class F, class Class = typename F::read>
using float_spills = group<
    to_spill<Class, range<0, 1020>, emit<VSTR<F>, sp, arg<1>, arg<0>>>,
    to_spill<Class, borrowing<r0, emit<VSTR<F>, r0, lit<0>, arg<0>>>>,
    to_reload<Class, range<0, 1020>, emit<VLDR<F>, arg<0>, sp, arg<1>>>,
    to_reload<Class, borrowing<r0, emit<VLDR<F>, arg<0>, r0, lit<0>>>>>;

/// Without double precision, a whole register can be loaded and stored, but not copied.
template <class X>
using float_moves = group<callee_saved<DPR, "d8", "d9", "d10", "d11", "d12", "d13", "d14", "d15">,
    to_copy<SPR, emit<VMOV<fp32>, arg<0>, arg<1>>>, float_spills<fp32>, float_spills<fp64>,
    std::conditional_t<has<X, double_precision>, to_copy<DPR, emit<VMOV<fp64>, arg<0>, arg<1>>>,
                                                 to_copy<DPR, emit<VPUSH, arg<1>>, emit<VPOP, arg<0>>>>,
    to_push<DPR, emit<VPUSH, arg<0>>>, to_pop<DPR, emit<VPOP, arg<0>>>>;

using floats_in_registers = group<
    arguments_in<SPR, "s0", "s1", "s2", "s3", "s4", "s5", "s6", "s7",
                      "s8", "s9", "s10", "s11", "s12", "s13", "s14", "s15">,
    arguments_in<DPR, "d0", "d1", "d2", "d3", "d4", "d5", "d6", "d7">,
    results_in<SPR, "s0">, results_in<DPR, "d0">, overflows_into<SPR, GPR>, only_variadic_calls_overflow>;

template <class X>
struct aapcs : convention<stack_pointer<"sp">, stack_alignment<8>, stack_word<4>, pair_alignment<8>,
    stack_guard_bytes<4096>, arguments_in<WORD<X>, "r0", "r1", "r2", "r3">, results_in<WORD<X>, "r0", "r1", "r2", "r3">,
    pairs_start_even, stack_closes_registers, by_isa<X, narrow_moves<X>, wide_moves>,
    with<X, single_precision, float_moves<X>>, with<X, hard_float, floats_in_registers>,
    to_jump<emit<JUMP<X>, arg<0>>>, opposite_codes> {};
// clang-format on

} // namespace ctisel::inline v1::arm
