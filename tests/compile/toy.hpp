// A small machine with a whole back end. Each instruction starts with a byte of its own.
#pragma once

#include <ctisel/compile.hpp>
#include <ctisel/sched.hpp>

namespace toy {

using namespace ctisel::dsl;

struct R : register_class<holds<i32>, registers<"r0", "r1", "r2", "r3", "r4", "sp", "lr">,
                          reserved<"sp">> {};
using d = out<"d", R>;
using a = in<"a", R>;
using b = in<"b", R>;
using k = imm<"k", i32>;
using s = symbol<"s", i32>;
using to = label<"to">;
using sp = reg<"sp">;

template <int Code, class... Registers>
using head = group<unit<8, field<7, 0, lit<Code>>>, unit<8, field<7, 0, Registers>>...>;
using word = unit<32, signed_field<31, 0, k>>;
template <int Code, class... Registers>
using branch_bytes = encoding<
    relaxed<group<head<Code, Registers...>, unit<8, signed_field<7, 0, op::sub<to, here>>>>,
            group<head<Code + 1, Registers...>, unit<32, signed_field<31, 0, op::sub<to, here>>>>>>;

struct Loaded : sched::write<> {};
struct slow_loads : sched::processor<sched::write_res<Loaded, sched::latency<4>>> {};

// clang-format off
struct MOV : instruction<assembly<"mov $d, $a">, meaning<set<d, a>>, encoding<head<1, d, a>>> {};
struct LI : instruction<assembly<"li $d, $k">, pattern<set<d, k>>, encoding<head<2, d>, word>> {};
struct ADD : instruction<assembly<"add $d, $a, $b">, pattern<set<d, op::add<a, b>>>, encoding<head<3, d, a, b>>> {};
struct ADDI : instruction<assembly<"addi $d, $a, $k">, pattern<set<d, op::add<a, k>>>, encoding<head<4, d, a>, word>> {};
struct LW : instruction<assembly<"lw $d, $k($a)">, pattern<set<d, op::load<op::add<a, k>>>>,
                        encoding<head<5, d, a>, word>, sched::timing<Loaded>> {};
struct SW : instruction<assembly<"sw $b, $k($a)">, operands<b, a, k>, pattern<op::store<op::add<a, k>, b>>,
                        encoding<head<6, b, a>, word>> {};
struct ADDM : instruction<assembly<"addm $d, $a, ($b)">, pattern<set<d, op::add<a, op::load<b>>>>, encoding<head<7, d, a, b>>> {};
struct J : instruction<assembly<"j $to">, pattern<op::jump<to>>, branch_bytes<8>> {};
struct BNZ : instruction<assembly<"bnz $a, $to">, pattern<op::branch<op::ne<a, lit<0>>, to>>, branch_bytes<10, a>> {};
struct CALL : instruction<assembly<"call $s">, operands<s, variable_operands>, pattern<op::call<s>>,
                          encoding<head<12>, unit<32, field<31, 0, s>>>> {};
struct TAIL : instruction<assembly<"tail $a">, operands<a, variable_operands>, pattern<op::tail_call<a>>, encoding<head<15, a>>> {};
struct RET : instruction<assembly<"ret">, operands<variable_operands>, pattern<op::ret<>>, encoding<head<13>>> {};
struct LEA : instruction<assembly<"lea $d, $f">, pattern<set<d, slot<"f", i32>>>,
                         encoding<head<14, d>, unit<32, field<31, 0, slot<"f", i32>>>>> {};
/// It has no encoding.
struct NEG : instruction<assembly<"neg $d, $a">, pattern<set<d, op::neg<a>>>> {};

struct calls : convention<stack_pointer<"sp">, stack_alignment<8>, stack_word<4>, link_register<R, "lr">,
    arguments_in<R, "r0", "r1">, results_in<R, "r0">, callee_saved<R, "r3", "r4">,
    to_copy<R, emit<MOV, arg<0>, arg<1>>>, to_jump<emit<J, arg<0>>>,
    to_spill<R, emit<SW, arg<0>, sp, arg<1>>>, to_reload<R, emit<LW, arg<0>, sp, arg<1>>>,
    frame_pointer<R, "r4", 8>, to_set_frame_pointer<emit<MOV, reg<"r4">, sp>>,
    to_grow_stack<emit<ADDI, sp, sp, op::neg<arg<0>>>>, to_shrink_stack<emit<ADDI, sp, sp, arg<0>>>> {};
// clang-format on

struct machine : target<edition<2>, MOV, LI, ADD, ADDI, LW, SW, ADDM, J, BNZ, CALL, RET, LEA, NEG,
                        TAIL, calls, slow_loads> {};

} // namespace toy
