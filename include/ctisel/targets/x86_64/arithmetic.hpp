// Addition, subtraction and the bitwise operations, with their memory and immediate forms.
#pragma once

#include <ctisel/targets/x86_64/moves.hpp>
#include <type_traits>

namespace ctisel::inline v1::x86_64 {

/// `Digit` is the row of the opcode map, and the "/digit" of the immediate forms.
template <fixed_string Name, fixed_string Mnemonic, unsigned Digit,
          template <class...> class Operation>
struct alu_row {
    static constexpr auto title = Name;
    static constexpr auto mnemonic = Mnemonic;
    static constexpr unsigned digit = Digit;
    template <class A, class B>
    using result = Operation<A, B>;
    template <class A, class B>
    using flags = logic_flags<Operation<A, B>>;
};

struct ADD : alu_row<"ADD", "add", 0, op::add> {
    template <class A, class B>
    using flags = sum_flags<A, B>;
};
struct OR : alu_row<"OR", "or", 1, op::bit_or> {};
struct AND : alu_row<"AND", "and", 4, op::bit_and> {};
struct SUB : alu_row<"SUB", "sub", 5, op::sub> {
    template <class A, class B>
    using flags = difference_flags<A, B>;
};
struct XOR : alu_row<"XOR", "xor", 6, op::bit_xor> {};

template <class Row, class A, class B>
using result_of = typename Row::template result<A, B>;
template <class Row, class A, class B>
using flags_after = typename Row::template flags<A, B>;

template <class W, class I>
using immediate_opcode = sized<W, W::bits == 8   ? 0x80
                                  : I::bits == 8 ? 0x83
                                                 : 0x81>;

/// LEA adds a constant in as many bytes and keeps its operand, so that ADD is never selected.
template <class Row, class Statement>
using pattern_unless_add =
    std::conditional_t<std::is_same_v<Row, ADD>, meaning<Statement>, pattern<Statement>>;

// clang-format off
template <class Row, class W>
struct ALUrr : instruction<name<Row::title, W::suffix, "rr">, assembly<Row::mnemonic, " $rd, $b">, bytes<2 + W::extra>,
    pattern<set<rd_tied<W>, result_of<Row, ra<W>, rb<W>>>>, flags_after<Row, ra<W>, rb<W>>,
    alias_if<std::is_same_v<Row, XOR> && W::bits == 32, MOV32r0>,
    encoding<direct<sized<W, 8 * Row::digit + 1>, rb<W>, rd<W>>>> {};

template <class Row, class W>
struct ALUrm : instruction<name<Row::title, W::suffix, "rm">, assembly<Row::mnemonic, " $rd, ", W::memory>, bytes<2 + W::extra>,
    pattern<set<rd_tied<W>, result_of<Row, ra<W>, loaded<W>>>>, flags_after<Row, ra<W>, loaded<W>>,
    encoding<indirect<sized<W, 8 * Row::digit + 3>, rd<W>>>> {};

template <class Row, class W, class I>
struct ALUri : instruction<name<Row::title, W::suffix, "ri", I::suffix>, assembly<Row::mnemonic, " $rd, $k">,
    bytes<2 + W::extra + I::size>,
    pattern_unless_add<Row, set<rd_tied<W>, result_of<Row, ra<W>, immediate<W, I>>>>, flags_after<Row, ra<W>, immediate<W, I>>,
    encoding<direct<immediate_opcode<W, I>, lit<Row::digit>, rd<W>>, signed_unit<I::bits, immediate<W, I>>>> {};

template <class Row, class W>
struct ALUmr : instruction<name<Row::title, W::suffix, "mr">, assembly<Row::mnemonic, " ", W::memory, ", $b">,
    bytes<2 + W::extra>, cycles<2>,
    pattern<op::store<mem, result_of<Row, loaded<W>, rb<W>>>>, flags_after<Row, loaded<W>, rb<W>>,
    encoding<indirect<sized<W, 8 * Row::digit + 1>, rb<W>>>> {};

template <class Row, class W, class I>
struct ALUmi : instruction<name<Row::title, W::suffix, "mi", I::suffix>, assembly<Row::mnemonic, " ", W::memory, ", $k">,
    bytes<2 + W::extra + I::size>, cycles<2>,
    pattern<op::store<mem, result_of<Row, loaded<W>, immediate<W, I>>>>, flags_after<Row, loaded<W>, immediate<W, I>>,
    encoding<indirect<immediate_opcode<W, I>, lit<Row::digit>>, signed_unit<I::bits, immediate<W, I>>>> {};

template <class W>
struct NOTr : instruction<name<"NOT", W::suffix, "r">, assembly<"not $rd">, bytes<2 + W::extra>,
    pattern<set<rd_tied<W>, op::bit_not<ra<W>>>>, encoding<direct<sized<W, 0xF7>, lit<2>, rd<W>>>> {};

template <class W>
struct NEGr : instruction<name<"NEG", W::suffix, "r">, assembly<"neg $rd">, bytes<2 + W::extra>,
    pattern<set<rd_tied<W>, op::neg<ra<W>>>>, difference_flags<lit<0>, ra<W>>,
    encoding<direct<sized<W, 0xF7>, lit<3>, rd<W>>>> {};

template <class W> struct invert_by_xor   : rule<op::bit_xor<ra<W>, lit<-1>>, emit<NOTr<W>, ra<W>>> {};
template <class W> struct subtract_from_0 : rule<op::sub<lit<0>, ra<W>>,      emit<NEGr<W>, ra<W>>> {};

/// Such a mask is no sign-extended immediate, but it clears the upper half as a 32-bit AND does.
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
