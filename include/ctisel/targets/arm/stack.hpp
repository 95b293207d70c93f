// The instructions that make a frame.
#pragma once

#include <ctisel/targets/arm/constants.hpp>

namespace ctisel::inline v1::arm {

// clang-format off
/// A list has a bit for each register of its class, whose last is the link register.
template <unsigned Count> using register_list = imm<"list", i32, range<1, (1 << Count) - 1>>;

template <class List, class... Effects>
using moves_list = group<operands<List>, bytes<2>, cycles<3>, implicit_uses<sp>, clobbers<sp>, has_side_effects<false>,
    Effects...>;
template <class List> using pushes = moves_list<List, may_load<false>, may_store<>>;
template <class List> using pops   = moves_list<List, may_load<>, may_store<false>>;

struct tPUSH : instruction<assembly<"push {${list:SAVED*}}">, pushes<register_list<9>>,
    encoding<halfword<binary<"1011010">, bits<9, register_list<9>>>>> {};
struct tPOP : instruction<assembly<"pop {${list:SAVED*}}">, pops<register_list<8>>,
    encoding<halfword<binary<"10111100">, bits<8, register_list<8>>>>> {};
struct tPOP_RETURN : instruction<assembly<"pop {${list:SAVED_TO_PC*}}">, pops<imm<"list", i32, range<256, 511>>>,
    is_return, encoding<halfword<binary<"1011110">, bits<9, imm<"list", i32, range<256, 511>>>>>> {};

// In a 32-bit instruction the last register has the number `Last`. A list of one is a plain load or store.
template <class List, unsigned Last>
using by_number = op::bit_or<op::bit_and<List, lit<0x1FFF>>, op::shl<op::lshr<List, lit<13>>, lit<Last>>>;

template <class List, unsigned Last, fixed_string Short, class Extra, fixed_string Single, fixed_string Step,
    fixed_string Multiple>
using list_encoding = encoding<first_fit<
    halfword<binary<Short>, bits<1, Extra>, bits<8, op::bit_and<List, lit<0x1FFF>>>>,
    halfwords<binary<Single>, bits<4,
        op::ctz<checked<by_number<List, Last>, where<op::eq<op::popcount<self>, lit<1>>>>>>, binary<Step>>,
    halfwords<binary<Multiple>, bits<16, by_number<List, Last>>>>>;

using any_list = register_list<14>;
using returning_list = imm<"list", i32, range<0x2000, 0x3FFF>>;

struct PUSH : instruction<assembly<"push {${list:GPR*}}">, pushes<any_list>,
    list_encoding<any_list, 14, "1011010", slice<any_list, 13>, "1111100001001101", "110100000100",
        "1110100100101101">> {};
struct POP : instruction<assembly<"pop {${list:GPR*}}">, pops<any_list>,
    list_encoding<any_list, 14, "1011110", op::neg<slice<any_list, 13>>, "1111100001011101", "101100000100",
        "1110100010111101">> {};
struct POP_RETURN : instruction<pseudo, assembly<"pop {${list:GPR_TO_PC*}}">, pops<returning_list>, is_return,
    list_encoding<returning_list, 15, "1011110", lit<1>, "1111100001011101", "101100000100", "1110100010111101">> {};

template <template <class...> class Operation, class K> using moves_stack = meaning<set<sp, Operation<sp, K>>>;
using short_step = up_to<508, 4>;
using sp_field = lit<13>;

template <fixed_string Text, fixed_string Opcode, template <class...> class Operation>
using steps_stack = narrow<Text, moves_stack<Operation, short_step>, binary<Opcode>, scaled<7, short_step, 2>>;

struct tGROW       : steps_stack<"sub sp, #$k", "101100001", op::sub> {};
struct tSHRINK     : steps_stack<"add sp, #$k", "101100000", op::add> {};
struct tMOVE_STACK : on_any<"add sp, $rm", "00", sp, op::add<sp, rm>, rm, sp_field> {};

template <fixed_string Mnemonic, fixed_string Opcode, template <class...> class Operation, class K, class Twelve = K>
using adjusts_stack =
    wide<joined<Mnemonic, " sp, sp, #$k">, moves_stack<Operation, K>, with_imm12<Opcode, sp_field, sp_field, Twelve>>;

struct GROW    : adjusts_stack<"sub.w", "011010", op::sub, modified, modified_code<modified>> {};
struct SHRINK  : adjusts_stack<"add.w", "010000", op::add, modified, modified_code<modified>> {};
struct GROWW   : adjusts_stack<"subw",  "101010", op::sub, imm12> {};
struct SHRINKW : adjusts_stack<"addw",  "100000", op::add, imm12> {};

// These save one low register for a moment.
using pushed_word = op::sub<sp, lit<4, i32>>;

struct tPUSH1 : narrow<"push {$rt}", group<pseudo, meaning<op::store<pushed_word, lt>, set<sp, pushed_word>>>,
    binary<"10110100">, bits<8, op::shl<lit<1>, lt>>> {};
struct tPOP1 : narrow<"pop {$rd}",
    group<pseudo, meaning<set<ld, op::load<i32, sp>>, set<sp, op::add<sp, lit<4, i32>>>>>,
    binary<"10111100">, bits<8, op::shl<lit<1>, ld>>> {};

template <class X>
using stack_instructions = group<tGROW, tSHRINK, without<X, thumb2, tPUSH, tPOP, tPOP_RETURN, tMOVE_STACK>,
    with<X, thumb2, PUSH, POP, POP_RETURN, GROW, SHRINK, GROWW, SHRINKW, tPUSH1, tPOP1>>;
// clang-format on

} // namespace ctisel::inline v1::arm
