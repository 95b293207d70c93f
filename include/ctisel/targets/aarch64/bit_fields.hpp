// The bit-field moves, with their aliases: shifts by a constant, and extensions.
#pragma once

#include <cstdint>
#include <ctisel/targets/aarch64/logic.hpp>

namespace ctisel::inline v1::aarch64 {

template <class W>
using immr = imm<"immr", type_of<W>, range<0, W::top>>;
template <class W>
using imms = imm<"imms", type_of<W>, range<0, W::top>>;

/// Bit `imms` is shifted to the top. The field then goes where a rotation by `immr` would put it.
template <class W, template <class...> class Down, class Value,
          class Up = op::sub<lit<W::top>, imms<W>>>
using moved_field = Down<op::shl<Value, Up>, op::add<Up, immr<W>>>;

// clang-format off
struct SBFM : row<"SBFM", "sbfm", "00", op::masked_ashr> {};
struct UBFM : row<"UBFM", "ubfm", "10", op::masked_lshr> {};

template <class Opc, class W, class Immr = immr<W>, class Imms = imms<W>, class Rn = rn<W>>
using bit_field = encoded_as<sf<W>, Opc, binary<"100110">, sf<W>, bits<6, Immr>, bits<6, Imms>, Rn, rd<W>>;

template <class Row, class W>
struct FIELD : row_instruction<Row, W, "", "$rd, $rn, #$immr, #$imms", operands<rd<W>, rn<W>, immr<W>, imms<W>>,
    meaning<set<rd<W>, moved_field<W, Row::template result, rn<W>>>>, bit_field<code_of<Row>, W>> {};

template <class W, class Mask = moved_field<W, op::masked_lshr, lit<-1, type_of<W>>>>
struct BFM : instruction<name<"BFM", W::suffix>, assembly<"bfm $rd, $rn, #$immr, #$imms">,
    operands<rd_tied<W>, kept<W>, rn<W>, immr<W>, imms<W>>, bit_field<binary<"01">, W>,
    meaning<set<rd<W>, merged<W, op::bit_not<Mask>, moved_field<W, op::masked_lshr, rn<W>>>>>> {};

template <fixed_string Text, template <class, class> class Shift, class Row, class W, class Immr, class Imms>
using constant_shift = instruction<name<capitals<Text>, W::suffix, "ri">, assembly<Text, " $rd, $rn, #$amount">,
    alias_of<FIELD<Row, W>>, computes<W, Shift<rn<W>, shift_amount<W>>>, bit_field<code_of<Row>, W, Immr, Imms>>;

template <class W, class K = shift_amount<W>>
struct LSLri : constant_shift<"lsl", lsl, UBFM, W, op::sub<lit<W::width>, K>, op::sub<lit<W::top>, K>> {};
template <class W> struct LSRri : constant_shift<"lsr", lsr, UBFM, W, shift_amount<W>, lit<W::top>> {};
template <class W> struct ASRri : constant_shift<"asr", asr, SBFM, W, shift_amount<W>, lit<W::top>> {};

template <fixed_string Mnemonic, int Imms, class W, class From, class Value>
using sign_extension = instruction<name<capitals<Mnemonic>, W::suffix>, assembly<Mnemonic, " $rd, ${rn:GPR32}">,
    alias_of<FIELD<SBFM, W>>, computes<W, Value>, bit_field<code_of<SBFM>, W, lit<0>, lit<Imms>, rn<From>>>;

template <class W> struct SXTB : sign_extension<"sxtb", 7,  W,   W,   op::sext8<rn<W>>> {};
template <class W> struct SXTH : sign_extension<"sxth", 15, W,   W,   op::sext16<rn<W>>> {};
struct SXTW                    : sign_extension<"sxtw", 31, w64, w32, op::sext<i64, rn<w32>>> {};

struct clear_upper_half : rule<rn<w32>,                 emit<MOVrr<w32>, rn<w32>>> {};
struct zext_for_free    : rule<op::zext<i64, zeroed32>, yield<GPR64, zeroed32>> {};
struct trunc_for_free   : rule<op::trunc<i32, rn<w64>>, yield<GPR32, rn<w64>>> {};
struct sext32_narrow    : rule<op::sext32<rn<w32>>,     yield<rn<w32>>> {};

/// The mask has ones in its lowest bits, and no others.
template <class W>
using low_ones = imm<"mask", type_of<W>, range<1, (std::int64_t{1} << (W::width - 2)) - 1>,
                     where<op::eq<op::bit_and<self, op::add<self, lit<1>>>, lit<0>>>>;

template <class W> using low_field = op::bit_and<rn<W>, low_ones<W>>;
template <class W> using last_one  = modulo_width<W, op::sub<op::popcount<low_ones<W>>, lit<1>>>;
template <class W> using to_amount = op::sub<lit<W::width>, shift_amount<W>>;
template <class W>
using field_fits = where<op::sle<op::add<shift_amount<W>, op::popcount<low_ones<W>>>, lit<W::width>>>;

/// The manual calls this UBFX.
template <class W, class K = shift_amount<W>>
struct extract_field : rule<op::bit_and<lsr<rn<W>, K>, low_ones<W>>, field_fits<W>,
    emit<FIELD<UBFM, W>, rn<W>, K, modulo_width<W, op::add<K, last_one<W>>>>> {};

/// The manual calls this UBFIZ.
template <class W>
struct place_field : rule<lsl<low_field<W>, shift_amount<W>>, field_fits<W>,
    emit<FIELD<UBFM, W>, rn<W>, to_amount<W>, last_one<W>>> {};

/// Depending on which shift is longer, the manual calls this UBFX, UBFIZ, SBFX or SBFIZ.
template <template <class, class> class Down, class Row, class W, class Up = shift_amount<W, "up">,
          class K = shift_amount<W>>
struct shift_twice : rule<Down<lsl<rn<W>, Up>, K>,
    emit<FIELD<Row, W>, rn<W>, modulo_width<W, op::sub<K, Up>>, op::sub<lit<W::top>, Up>>> {};

/// The manual calls this UBFIZ or SBFIZ.
template <template <class...> class Extend, class Row, class K = imm<"amount", i64, range<1, 32>>>
struct extend_and_shift : rule<lsl<Extend<i64, rn<w32>>, K>,
    emit<FIELD<Row, w64>, rn<w32>, op::sub<lit<64>, K>, lit<31>>> {};

template <class W>
using outside_field = op::bit_and<kept<W>, imm<"others", type_of<W>>>;
template <class W, class Mask, class Others = imm<"others", type_of<W>>>
using complements = where<op::eq<op::shl<op::bit_xor<Others, op::bit_not<Mask>>, lit<64 - W::width>>, lit<0>>>;

/// The manual calls this BFXIL.
template <class W>
struct insert_low_field : rule<op::bit_or<outside_field<W>, low_field<W>>, complements<W, low_ones<W>>,
    emit<BFM<W>, kept<W>, rn<W>, lit<0>, last_one<W>>> {};

/// The manual calls this BFI.
template <class W>
struct insert_field : rule<op::bit_or<outside_field<W>, lsl<low_field<W>, shift_amount<W>>>, field_fits<W>,
    complements<W, op::shl<low_ones<W>, shift_amount<W>>>, emit<BFM<W>, kept<W>, rn<W>, to_amount<W>, last_one<W>>> {};
// clang-format on

template <class W>
using bit_fields_at =
    group<FIELD<SBFM, W>, FIELD<UBFM, W>, BFM<W>, LSLri<W>, LSRri<W>, ASRri<W>, SXTB<W>, SXTH<W>,
          extract_field<W>, place_field<W>, shift_twice<lsr, UBFM, W>, shift_twice<asr, SBFM, W>,
          insert_low_field<W>, insert_field<W>>;

using bit_fields =
    group<bit_fields_at<w32>, bit_fields_at<w64>, SXTW, clear_upper_half, zext_for_free,
          trunc_for_free, sext32_narrow, adopts<types<i64>, library::sext32_by_trunc>,
          extend_and_shift<op::zext, UBFM>, extend_and_shift<op::sext, SBFM>>;

} // namespace ctisel::inline v1::aarch64
