// Addition, subtraction and the bitwise operations, with their memory and immediate forms.
#pragma once

#include <ctisel/targets/x86_64/moves.hpp>
#include <type_traits>

namespace ctisel::inline v1::x86_64 {

/// `Digit` is the row of the opcode map, and the "/digit" of the immediate forms.
template <fixed_string Mnemonic, unsigned Digit, template <class...> class Operation,
          template <class, class, class> class Flags>
struct alu_row : shared::row<capitals<Mnemonic>, Mnemonic, Operation> {
    static constexpr unsigned digit = Digit;
    template <class A, class B>
    using flags = Flags<A, B, Operation<A, B>>;
};

struct ADD : alu_row<"add", 0, op::add, sum_flags> {};
struct OR : alu_row<"or", 1, op::bit_or, bitwise_flags> {};
struct AND : alu_row<"and", 4, op::bit_and, bitwise_flags> {};
struct SUB : alu_row<"sub", 5, op::sub, difference_flags> {};
struct XOR : alu_row<"xor", 6, op::bit_xor, bitwise_flags> {};

template <class Row, class A, class B>
using flags_after = typename Row::template flags<A, B>;

template <class W, class Imm>
using immediate_opcode = sized<W, W::bits == 8     ? 0x80
                                  : Imm::bits == 8 ? 0x83
                                                   : 0x81>;

/// ADD of a constant is never selected, since LEA takes as many bytes and keeps its operand.
template <class Row, class Statement>
using pattern_unless_add =
    std::conditional_t<std::is_same_v<Row, ADD>, meaning<Statement>, pattern<Statement>>;

// clang-format off
template <class Row, class W>
struct ALUrr : rr_format<Row::mnemonic, W, "$rd, $b", sized<W, 8 * Row::digit + 1>, rb<W>, rd<W>,
    updates<W, result_of<Row, ra<W>, rb<W>>>, flags_after<Row, ra<W>, rb<W>>,
    alias_if<std::is_same_v<Row, XOR> && W::bits == 32, MOV32r0>> {};

template <class Row, class W>
struct ALUrm : rm_format<Row::mnemonic, W, "$rd", sized<W, 8 * Row::digit + 3>, rd<W>,
    updates<W, result_of<Row, ra<W>, loaded<W>>>, flags_after<Row, ra<W>, loaded<W>>> {};

template <class Row, class W, class Imm>
struct ALUri : ri_format<Row::mnemonic, W, Imm, Imm::suffix, "$rd", immediate_opcode<W, Imm>, Row::digit, rd<W>,
    pattern_unless_add<Row, set<rd_tied<W>, result_of<Row, ra<W>, immediate<W, Imm>>>>,
    flags_after<Row, ra<W>, immediate<W, Imm>>> {};

template <class Row, class W>
struct ALUmr : mr_format<Row::mnemonic, W, "$b", sized<W, 8 * Row::digit + 1>, rb<W>, cycles<2>,
    pattern<op::store<mem, result_of<Row, loaded<W>, rb<W>>>>, flags_after<Row, loaded<W>, rb<W>>> {};

template <class Row, class W, class Imm>
struct ALUmi : mi_format<Row::mnemonic, W, Imm, Imm::suffix, immediate_opcode<W, Imm>, Row::digit, cycles<2>,
    pattern<op::store<mem, result_of<Row, loaded<W>, immediate<W, Imm>>>>,
    flags_after<Row, loaded<W>, immediate<W, Imm>>> {};

template <fixed_string Mnemonic, class W, unsigned Digit, template <class...> class Operation, class... Flags>
using unary_format = instruction<name<capitals<Mnemonic>, W::suffix, "r">, assembly<Mnemonic, " $rd">,
    bytes<2 + W::extra>, updates<W, Operation<ra<W>>>, Flags..., encoding<direct<sized<W, 0xF7>, lit<Digit>, rd<W>>>>;

template <class W> struct NOTr : unary_format<"not", W, 2, op::bit_not> {};
template <class W> struct NEGr : unary_format<"neg", W, 3, op::neg, difference_flags<lit<0>, ra<W>>> {};

template <class W> struct invert_by_xor   : rule<op::bit_xor<ra<W>, lit<-1>>, emit<NOTr<W>, ra<W>>> {};
template <class W> struct subtract_from_0 : rule<op::sub<lit<0>, ra<W>>,      emit<NEGr<W>, ra<W>>> {};

/// Such a mask does not fit a sign-extended immediate, but a 32-bit AND clears the upper half anyway.
using doubleword_mask = imm<"k", i64, range<0x80000000, 0xFFFFFFFE>>;
struct mask_low_half : rule<op::bit_and<ra<w64>, doubleword_mask>,
    widened<w64, emit<ALUri<AND, w32, id>, ra<w64>, op::sext32<doubleword_mask>>>> {};
// clang-format on

template <class Row, class K = any_constant<w32>>
struct update_byte : rule<op::store8<mem, result_of<Row, op::zload8<i32, mem>, K>>,
                          emit<ALUmi<Row, w8, ib>, mem, op::sext8<K>>> {};

template <class Row>
using byte_updates = group<ALUmi<Row, w8, ib>, update_byte<Row>>;

template <class Row, class W>
using alu_forms = group<ALUrr<Row, W>, ALUrm<Row, W>, ALUri<Row, W, ib>, ALUri<Row, W, id>,
                        ALUmr<Row, W>, ALUmi<Row, W, ib>, ALUmi<Row, W, id>>;

template <class W>
using arithmetic_at =
    group<NOTr<W>, NEGr<W>, invert_by_xor<W>, subtract_from_0<W>, alu_forms<ADD, W>,
          alu_forms<OR, W>, alu_forms<AND, W>, alu_forms<SUB, W>, alu_forms<XOR, W>>;

using arithmetic = group<arithmetic_at<w32>, arithmetic_at<w64>, mask_low_half, byte_updates<ADD>,
                         byte_updates<OR>, byte_updates<AND>>;

} // namespace ctisel::inline v1::x86_64
