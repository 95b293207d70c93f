// Addition and subtraction.
#pragma once

#include <ctisel/targets/aarch64/second_operands.hpp>

namespace ctisel::inline v1::aarch64 {

// The code is the manual's op and S bits. The last two rows only set the flags: see conditions.hpp.
struct ADD : row<"ADD", "add", "00", op::add> {};
struct SUB : row<"SUB", "sub", "10", op::sub> {};
struct CMN : row<"CMN", "cmn", "01", op::add> {};
struct CMP : row<"CMP", "cmp", "11", op::sub> {};

/// An immediate has twelve bits, which may be shifted left by twelve.
template <class W, int Shift = 0>
using imm12 =
    imm<"k", type_of<W>, range<Shift == 0 ? 0 : 4096, (4095 << Shift)>, multiple_of<1 << Shift>>;
template <class W, int Shift = 0>
using negative_imm12 =
    imm<"k", type_of<W>, range<-(4095 << Shift), -(1 << Shift)>, multiple_of<1 << Shift>>;

/// Such a constant takes two moves to build, so it is cheaper to add it in two steps.
template <class W, class... Guards>
using imm24 = imm<"k", type_of<W>, range<0x10000, 0xFFFFFF>, Guards...>;

template <class Value, int Alignment = 1>
using low_twelve = op::bit_and<Value, lit<0x1000 - Alignment>>;
template <class Value>
using high_twelve = op::bit_and<Value, lit<~0xFFF>>;

template <class W>
using rn_or_sp = in<"rn", typename W::or_stack>;

// clang-format off
template <class Row, class W, int Shift, class Rn, class Rd>
using add_immediate = layout<sf<W>, code_of<Row>, binary<"100010">, bits<1, lit<Shift / 12>>,
    bits<12, op::lshr<imm12<W, Shift>, lit<Shift>>>, Rn, Rd>;

template <class Row, class W, class Rn, class Rd>
using add_shifted = layout<sf<W>, code_of<Row>, binary<"01011">, from<2, shifted<W>, "kind">, binary<"0">,
    from<5, shifted<W>, "rm">, from<6, shifted<W>, "amount">, Rn, Rd>;

template <class Row, class W, class Op2 = extended<W>>
using add_extended = layout<sf<W>, code_of<Row>, binary<"01011001">, from<5, Op2, "rm">, from<3, Op2, "kind">,
    from<3, Op2, "amount">, rn<W>, rd<W>>;

template <class Row, class W, int Shift = 0>
struct ADDSUBri : row_instruction<Row, W, joined<"ri", decimal<Shift>>, "$rd, $rn, #$k",
    computes<W, result_of<Row, rn_or_sp<W>, imm12<W, Shift>>>,
    encoding<add_immediate<Row, W, Shift, rn_or_sp<W>, rd<W>>>> {};
template <class Row, class W>
struct ADDSUBrs : binary_format<Row, W, "rs", "$op2", shifted<W>, add_shifted<Row, W, rn<W>, rd<W>>> {};
template <class Row, class W>
struct ADDSUBrx : binary_format<Row, W, "rx", "$op2", extended<W>, add_extended<Row, W>, priority<-1>> {};

template <class W>
struct NEG : instruction<name<"NEG", W::suffix>, assembly<"neg $rd, $op2">,
    computes<W, negated<shifted<W>>>, encoding<add_shifted<SUB, W, zr, rd<W>>>> {};

using stack_top = reg<"sp">;

template <class Row, int Shift>
struct ADDSUBsp : instruction<name<Row::title, "sp", decimal<Shift>>, assembly<Row::mnemonic, " sp, sp, #$k">,
    alias_of<ADDSUBri<Row, w64, Shift>>, meaning<set<stack_top, result_of<Row, stack_top, imm12<w64, Shift>>>>,
    encoding<add_immediate<Row, w64, Shift, zr, zr>>> {};

template <class Row, class Opposite, class W, int Shift, class K = negative_imm12<W, Shift>>
struct by_opposite : rule<result_of<Row, rn<W>, K>, emit<ADDSUBri<Opposite, W, Shift>, rn<W>, op::neg<K>>> {};

template <class W, class K = imm24<W>>
struct add_in_two_steps : rule<op::add<rn<W>, K>,
    emit<ADDSUBri<ADD, W>, emit<ADDSUBri<ADD, W, 12>, rn<W>, high_twelve<K>>, low_twelve<K>>> {};
// clang-format on

template <class Row, class Opposite, class W>
using addsub_forms =
    group<ADDSUBri<Row, W>, ADDSUBri<Row, W, 12>, ADDSUBrs<Row, W>, ADDSUBrx<Row, W>,
          by_opposite<Row, Opposite, W, 0>, by_opposite<Row, Opposite, W, 12>>;

template <class W>
using arithmetic_at =
    group<addsub_forms<ADD, SUB, W>, addsub_forms<SUB, ADD, W>, NEG<W>, add_in_two_steps<W>>;

using arithmetic = group<arithmetic_at<w32>, arithmetic_at<w64>, ADDSUBsp<ADD, 0>,
                         ADDSUBsp<ADD, 12>, ADDSUBsp<SUB, 0>, ADDSUBsp<SUB, 12>>;

} // namespace ctisel::inline v1::aarch64
