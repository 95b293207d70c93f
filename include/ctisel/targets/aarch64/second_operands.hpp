// The shifted and the extended register: the second operands of arithmetic and logic.
#pragma once

#include <ctisel/targets/aarch64/operands.hpp>

namespace ctisel::inline v1::aarch64 {

template <class W>
struct shifted_register : nonterminal<name<"shifted", W::suffix>, holds<type_of<W>>> {};
template <class W>
struct extended_register : nonterminal<name<"extended", W::suffix>, holds<type_of<W>>> {};

template <class W>
using shifted = in<"op2", shifted_register<W>>;
template <class W>
using extended = in<"op2", extended_register<W>>;

/// A field that the operand's form supplies.
template <unsigned Width, class Operand, fixed_string Name>
using from = bits<Width, piece_of<Operand, Name>>;

template <class Kind, class Register, class Amount>
using second_operand =
    encoding<piece<"kind", Kind>, piece<"rm", Register>, piece<"amount", Amount>>;

// clang-format off
template <class W>
struct unshifted : form<shifted_register<W>, name<"unshifted", W::suffix>, assembly<"$rm">,
    pattern<rm<W>>, second_operand<lit<0>, rm<W>, lit<0>>> {};

template <fixed_string Mnemonic, int Kind, template <class, class> class Shift, class W>
using shifted_form = form<shifted_register<W>, name<Mnemonic, W::suffix>, assembly<"$rm, ", Mnemonic, " #$amount">,
    pattern<Shift<rm<W>, shift_amount<W>>>, second_operand<lit<Kind>, rm<W>, shift_amount<W>>>;

template <class W> struct by_lsl : shifted_form<"lsl", 0b00, lsl, W> {};
template <class W> struct by_lsr : shifted_form<"lsr", 0b01, lsr, W> {};
template <class W> struct by_asr : shifted_form<"asr", 0b10, asr, W> {};

template <fixed_string Mnemonic, int Option, class W, class Source, class Value>
using extended_form = form<extended_register<W>, name<Mnemonic, W::suffix>, assembly<"${rm:GPR32}, ", Mnemonic>,
    pattern<Value>, second_operand<lit<Option>, rm<Source>, lit<0>>>;

template <class W> struct by_uxtb : extended_form<"uxtb", 0b000, W,   W,   op::bit_and<rm<W>, lit<0xFF>>> {};
template <class W> struct by_uxth : extended_form<"uxth", 0b001, W,   W,   op::bit_and<rm<W>, lit<0xFFFF>>> {};
struct by_uxtw                    : extended_form<"uxtw", 0b010, w64, w32, op::zext<i64, rm<w32>>> {};
template <class W> struct by_sxtb : extended_form<"sxtb", 0b100, W,   W,   op::sext8<rm<W>>> {};
template <class W> struct by_sxth : extended_form<"sxth", 0b101, W,   W,   op::sext16<rm<W>>> {};
struct by_sxtw                    : extended_form<"sxtw", 0b110, w64, w32, op::sext<i64, rm<w32>>> {};

template <fixed_string Text, int Option, template <class...> class Extend, class K = imm<"amount", i64, range<1, 4>>>
using scaled_form = form<extended_register<w64>, assembly<"$rm, ", Text, " #$amount">,
    pattern<lsl<Extend<i64, rm<w32>>, K>>, second_operand<lit<Option>, rm<w32>, K>>;

struct by_scaled_uxtw : scaled_form<"uxtw", 0b010, op::zext> {};
struct by_scaled_sxtw : scaled_form<"sxtw", 0b110, op::sext> {};
// clang-format on

template <class W>
using second_operands_at = group<unshifted<W>, by_lsl<W>, by_lsr<W>, by_asr<W>, by_uxtb<W>,
                                 by_uxth<W>, by_sxtb<W>, by_sxth<W>>;

using second_operands = group<second_operands_at<w32>, second_operands_at<w64>, by_uxtw, by_sxtw,
                              by_scaled_uxtw, by_scaled_sxtw>;

} // namespace ctisel::inline v1::aarch64
