// Loads and stores.
#pragma once

#include <ctisel/targets/aarch64/addresses.hpp>

namespace ctisel::inline v1::aarch64 {

template <class W>
inline constexpr int size_of = W::width == 64 ? 3 : 2;

template <class W>
using rt = zero_or<"rt", W>;

// clang-format off
template <fixed_string Mnemonic, int Size, int Opc, template <class...> class Load, class W>
using load = instruction<name<capitals<Mnemonic>, W::suffix>, assembly<Mnemonic, " $rd, $m">, cycles<3>,
    computes<W, Load<type_of<W>, mem<Size>>>, encoding<piece_of<mem<Size>, "word", lit<W::is_float>, lit<Opc>, rd<W>>>>;

template <fixed_string Mnemonic, int Size, template <class...> class Store, class W>
using store = instruction<name<capitals<Mnemonic>, W::suffix>, assembly<Mnemonic, " $rt, $m">,
    pattern<Store<mem<Size>, rt<W>>>, encoding<piece_of<mem<Size>, "word", lit<W::is_float>, lit<0b00>, rt<W>>>>;

template <class W>
inline constexpr int signed_opc = W::width == 64 ? 0b10 : 0b11;

template <class W> struct LDR   : load<"ldr",   size_of<W>, 0b01,          op::load,    W> {};
struct LDRB                     : load<"ldrb",  0,          0b01,          op::zload8,  w32> {};
struct LDRH                     : load<"ldrh",  1,          0b01,          op::zload16, w32> {};
template <class W> struct LDRSB : load<"ldrsb", 0,          signed_opc<W>, op::sload8,  W> {};
template <class W> struct LDRSH : load<"ldrsh", 1,          signed_opc<W>, op::sload16, W> {};
struct LDRSW                    : load<"ldrsw", 2,          0b10,          op::sload32, w64> {};

template <class W> struct STR : store<"str",  size_of<W>, op::store,   W> {};
struct STRB                   : store<"strb", 0,          op::store8,  w32> {};
struct STRH                   : store<"strh", 1,          op::store16, w32> {};

using pointer = in<"base", GPR64>;
/// It is unpredictable what happens if the base is also the register that is loaded or stored.
using advanced = out<"next", GPR64, tied_to<"base">, early_clobber>;

template <class W, fixed_string Opc, class Rt>
using post_indexed = encoded_as<bits<2, lit<size_of<W>>>, binary<"111">, bits<1, lit<W::is_float>>, binary<"00">,
    binary<Opc>, binary<"0">, bits<9, lit<W::width / 8>>, binary<"01">, pointer, Rt>;

template <class W>
struct LDRpost : instruction<name<"LDR", W::suffix, "post">, assembly<"ldr $rd, [$base], #", decimal<W::width / 8>>,
    cycles<3>, pattern<set<rd<W>, advanced, op::load_post_increment<type_of<W>, pointer>>>,
    post_indexed<W, "01", rd<W>>> {};

template <class W>
struct STRpost : instruction<name<"STR", W::suffix, "post">, assembly<"str $rt, [$base], #", decimal<W::width / 8>>,
    pattern<set<advanced, op::store_post_increment<pointer, rt<W>>>>, post_indexed<W, "00", rt<W>>> {};

struct narrow_load32 : rule<either<op::sload32<i32, mem<2>>, op::zload32<i32, mem<2>>>, emit<LDR<w32>, mem<2>>> {};
struct sext_loaded   : rule<op::sext<i64, op::load<i32, mem<2>>>, emit<LDRSW, mem<2>>> {};

template <class W> struct sext_byte_load : rule<op::sext8<op::zload8<type_of<W>, mem<0>>>, emit<LDRSB<W>, mem<0>>> {};
template <class W>
struct sext_halfword_load : rule<op::sext16<op::zload16<type_of<W>, mem<1>>>, emit<LDRSH<W>, mem<1>>> {};

// Unlike the library's expansions, these can store the zero register.
struct wide_store8  : rule<op::store8<mem<0>, rt<w64>>,  emit<STRB, mem<0>, rt<w64>>> {};
struct wide_store16 : rule<op::store16<mem<1>, rt<w64>>, emit<STRH, mem<1>, rt<w64>>> {};
template <class W> struct store_word : rule<op::store32<mem<2>, rt<W>>, emit<STR<w32>, mem<2>, rt<W>>> {};
// clang-format on

template <class W>
using transfers = group<LDR<W>, STR<W>, LDRpost<W>, STRpost<W>>;

template <class W>
using integer_transfers = group<transfers<W>, LDRSB<W>, LDRSH<W>, sext_byte_load<W>,
                                sext_halfword_load<W>, store_word<W>>;

using memory =
    group<integer_transfers<w32>, integer_transfers<w64>, transfers<fp32>, transfers<fp64>, LDRB,
          LDRH, LDRSW, STRB, STRH, narrow_load32, sext_loaded, wide_store8, wide_store16,
          adopts<types<i64>, library::zload8_by_half, library::zload16_by_half,
                 library::zload32_by_load>>;

} // namespace ctisel::inline v1::aarch64
