// The 32-bit loads and stores.
#pragma once

#include <ctisel/targets/arm/wide.hpp>

namespace ctisel::inline v1::arm {

// clang-format off
using base = in<"rn", CORE>;
using below = constant<range<-255, -1>>;
using scale = constant<range<1, 3>>;

/// The code is the manual's S bit, and the size with the bit that tells a load.
template <fixed_string Name, fixed_string Sign, fixed_string Code, class Rt>
struct access_row {
    static constexpr auto mnemonic = Name;
    static constexpr auto sign = Sign;
    static constexpr auto code = Code;
    using transferred = Rt;
};

template <fixed_string Name, fixed_string Sign, fixed_string Code, template <class...> class Load>
struct load_row : access_row<Name, Sign, Code, rd> {
    static constexpr fixed_string text = "$rd";
    template <class Address> using source = Load<i32, Address>;
    template <class Address> using effects = group<computes<source<Address>>, cycles<2>>;
    template <class Access, class... Address> using made = emit<Access, Address...>;
};

template <fixed_string Name, fixed_string Code, template <class...> class Store>
struct store_row : access_row<Name, "0", Code, rt> {
    static constexpr fixed_string text = "$rt";
    template <class Address> using source = Store<Address, rt>;
    template <class Address> using effects = pattern<source<Address>>;
    template <class Access, class... Address> using made = emit<Access, Address..., rt>;
};

struct STRB  : store_row<"strb",      "000", op::store8> {};
struct STRH  : store_row<"strh",      "010", op::store16> {};
struct STR   : store_row<"str",       "100", op::store> {};
struct LDRB  : load_row<"ldrb",  "0", "001", op::zload8> {};
struct LDRH  : load_row<"ldrh",  "0", "011", op::zload16> {};
struct LDR   : load_row<"ldr",   "0", "101", op::load> {};
struct LDRSB : load_row<"ldrsb", "1", "001", op::sload8> {};
struct LDRSH : load_row<"ldrsh", "1", "011", op::sload16> {};

template <class Row, fixed_string Letters, fixed_string Text, class Offset, fixed_string Upwards, class... Fields>
using access = wide<joined<Row::mnemonic, Text>, typename Row::template effects<op::add<base, Offset>>,
    halfwords<binary<"1111100">, binary<Row::sign>, binary<Upwards>, binary<Row::code>, base,
              typename Row::transferred, Fields...>,
    name<capitals<Row::mnemonic>, Letters>>;

template <class Row>
struct at_offset : access<Row, "i", joined<".w ", Row::text, ", [$rn, #$k]">, imm12, "1", bits<12, imm12>> {};
template <class Row>
struct at_below : access<Row, "n", joined<" ", Row::text, ", [$rn, #$k]">, below, "0", binary<"1100">,
    bits<8, op::neg<below>>> {};
template <class Row>
struct at_index : access<Row, "r", joined<".w ", Row::text, ", [$rn, $rm]">, rm, "0", binary<"00000000">, rm> {};
template <class Row>
struct at_scaled : access<Row, "s", joined<".w ", Row::text, ", [$rn, $rm, lsl #$k]">, lsl<rm, scale>, "0",
    binary<"000000">, bits<2, scale>, rm> {};

template <class Row>
struct at_base : rule<typename Row::template source<base>,
    typename Row::template made<at_offset<Row>, base, lit<0>>> {};

template <class... Rows>
using accesses = group<at_offset<Rows>..., at_below<Rows>..., at_index<Rows>..., at_scaled<Rows>..., at_base<Rows>...>;

/// These need an aligned address.
using pair_offset = up_to<1020, 4>;
using rd2 = out<"rd2", GPR>;
using rt2 = in<"rt2", GPR>;
using first_word  = op::add<base, pair_offset>;
using second_word = op::add<first_word, lit<4>>;

template <fixed_string Loads, class Rt, class Rt2>
using dual = halfwords<binary<"11101001110">, binary<Loads>, base, Rt, Rt2, scaled<8, pair_offset, 2>>;

struct LDRD : wide<"ldrd $rd, $rd2, [$rn, #$k]",
    meaning<set<rd, op::load<i32, first_word>>, set<rd2, op::load<i32, second_word>>>,
    dual<"1", rd, rd2>, cycles<3>> {};
struct STRD : wide<"strd $rt, $rt2, [$rn, #$k]", meaning<op::store<first_word, rt>, op::store<second_word, rt2>>,
    dual<"0", rt, rt2>, cycles<2>, operands<base, pair_offset, rt, rt2>> {};

using wide_accesses = group<accesses<STRB, STRH, STR, LDRB, LDRH, LDR, LDRSB, LDRSH>, LDRD, STRD,
    lowered<op::sext8<op::zload8<i32, base>>,   emit<at_offset<LDRSB>, base, lit<0>>>,
    lowered<op::sext16<op::zload16<i32, base>>, emit<at_offset<LDRSH>, base, lit<0>>>>;
// clang-format on

} // namespace ctisel::inline v1::arm
