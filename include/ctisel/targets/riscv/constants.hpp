// Constants, and the addresses of symbols and frame slots.
#pragma once

#include <ctisel/targets/riscv/arithmetic.hpp>

namespace ctisel::inline v1::riscv {

// clang-format off
using imm20 = imm<"k", i32, unsigned_bits<20>>;
template <class X> using imm32      = constant<X, signed_bits<32>>;
template <class X> using global     = symbol<"symbol", word<X>>;
template <class X> using frame_slot = slot<"slot", word<X>>;

template <class X, class Rd, class K> using lui_bytes = shortest<X, u_type<K, Rd, major::lui>, c_lui<Rd, K>>;
template <class X, class Rd, class K>
using li_bytes = shortest<X, i_type<K, x0, 0, Rd, major::op_imm>, c_li<Rd, x0, K>, c_addi<Rd, x0, K>>;
template <class X, class Rd, class K>
using slli_bytes = shortest<X, shift_type<0, K, Rd, 1, Rd, major::op_imm>, c_slli<Rd, Rd, K>>;
template <class X, class Rd, class K>
using add32_bytes = shortest<X, i_type<K, Rd, 0, Rd, major::op_imm_for<int32<X>>>,
    std::conditional_t<X::xlen == 32, first_fit<c_addi<Rd, Rd, K>, c_addi16sp<Rd, Rd, K>>, c_addiw<Rd, Rd, K>>>;

template <class X, class Shifted = op::shl<imm20, lit<12>>>
struct LUI : instruction<meaning<set<rd<X>, std::conditional_t<X::xlen == 32, Shifted, op::sext<i64, Shifted>>>>,
    spelled<"$rd, $k", "lui">, encoded_as<X, u_type<imm20, rd<X>, major::lui>, c_lui<rd<X>, imm20>>> {};

/// It loads any 32-bit constant, with the sequence that the assembler makes. Since it counts as one
/// instruction, the allocator can repeat it instead of spilling its result.
template <class X, class K = imm32<X>>
struct LI : instruction<pseudo, spelled<"$rd, $k", "li">, meaning<set<rd<X>, K>>, encoding<first_fit<
    li_bytes<X, rd<X>, K>,
    lui_bytes<X, rd<X>, hi20<checked<K, multiple_of<4096>>>>,
    group<li_bytes<X, rd<X>, checked<op::ashr<K, op::ctz<K>>, signed_bits<6>>>, slli_bytes<X, rd<X>, op::ctz<K>>>,
    group<lui_bytes<X, rd<X>, hi20<K>>, add32_bytes<X, rd<X>, lo12<K>>>>>> {};

template <class X>
struct LLA : instruction<pseudo, spelled<"$rd, $symbol", "lla">, bytes<8>, cycles<2>, computes<X, global<X>>,
    encoding<pc_relative<X, op::sub<global<X>, here>, rd<X>, rd<X>, major::op_imm>>> {};

/// A larger offset could take the sum out of reach, where the symbol itself is not.
template <class X, class Sum = op::add<global<X>, constant<X, signed_bits<21>>>>
struct LLA_OFFSET : instruction<pseudo, name<"LLA_OFFSET">, assembly<"lla $rd, $symbol+$k">, bytes<8>, cycles<2>,
    computes<X, Sum>, encoding<pc_relative<X, op::sub<Sum, here>, rd<X>, rd<X>, major::op_imm>>> {};

template <class X>
struct ADDI_SLOT : instruction<pseudo, name<"ADDI_SLOT">, assembly<"addi $rd, sp, $slot">, computes<X, frame_slot<X>>,
    addi_forms::apply<X, i_type<frame_slot<X>, x2, 0, rd<X>, major::op_imm>, rd<X>, x2, frame_slot<X>>> {};

template <class W, class Value> using li = emit<LI<isa_of<W>>, Value>;
template <class Value> using lower_word  = op::sext32<Value>;
template <class Value> using upper_word  = op::ashr<Value, lit<32>>;

/// The lower word is added as a signed number, so the upper word is adjusted for its sign.
template <class X, class K>
using li64 = emit<ADD<X>, emit<SLLI<X>, li<X, upper_word<op::sub<K, lower_word<K>>>>, lit<32>>, li<X, lower_word<K>>>;
// clang-format on

template <class W, class K, class... Costs>
using by_li = rule<K, as<W, li<W, K>>, Costs...>;

template <class Value>
using fits_32_bits = where<op::eq<Value, op::sext32<Value>>>;
template <class Value>
using without_trailing_zeros = op::ashr<Value, op::ctz<Value>>;
/// The value is shifted to the top, with ones shifted in, which often makes it a small negative
/// one.
template <class Value>
using without_leading_zeros = op::bit_not<op::shl<op::bit_not<Value>, op::clz<Value>>>;

template <class W, template <class> class Shift, template <class> class Core,
          template <class...> class Count, class... Attributes>
struct shifted_constant : rule<constant<W, fits_32_bits<Core<self>>>,
                               as<W, emit<Shift<isa_of<W>>, li<W, lower_word<Core<constant<W>>>>,
                                          op::bit_and<Count<constant<W>>, lit<63>>>>,
                               cycles<3>, Attributes...> {};

// clang-format off
template <class W> using low_constant = li<W, lower_word<constant<W>>>;
template <class W> using lui_constant = constant<W, signed_bits<32>, multiple_of<4096>>;

template <class W> struct zero_constant  : rule<lit<0, type_of<W>>, as<W, zero>> {};
template <class W> struct tiny_constant  : by_li<W, constant<W, signed_bits<6>>,  bytes<2>> {};
template <class W> struct small_constant : by_li<W, constant<W, signed_bits<12>>, bytes<4>> {};
template <class W> struct upper_constant : by_li<W, lui_constant<W>,              bytes<4>, priority<-1>> {};
template <class W> struct word_constant  : by_li<W, constant<W, signed_bits<32>>, bytes<8>, cycles<2>> {};
template <class W>
struct long_constant : rule<constant<W>, as<W, li64<isa_of<W>, constant<W>>>, bytes<20>, cycles<6>> {};

template <class W> struct zero_pair  : rule<lit<0, type_of<W>>, as<W, zero, zero>> {};
template <class W> struct lower_pair : rule<constant<W, unsigned_bits<32>>, as<W, low_constant<W>, zero>> {};
template <class W> struct any_pair   : rule<constant<W>, as<W, low_constant<W>, li<W, upper_word<constant<W>>>>> {};

/// These serve for any kind of value that lives in integer registers.
template <class W>
using constants_of = std::conditional_t<is_pair<W>, rules<zero_pair<W>, lower_pair<W>, any_pair<W>>,
    rules<zero_constant<W>, with<isa_of<W>, C, tiny_constant<W>>, small_constant<W>, upper_constant<W>,
          word_constant<W>, provided<bits_of<W> == 64, long_constant<W>,
              shifted_constant<W, SLLI, without_trailing_zeros, op::ctz, bytes<9>>,
              shifted_constant<W, SRLI, without_leading_zeros, op::clz, bytes<10>>>>>;
// clang-format on

template <class X>
using constants = group<LUI<X>, LI<X>, LLA<X>, LLA_OFFSET<X>, ADDI_SLOT<X>, constants_of<X>,
                        constants_of<other_int<X>>>;

} // namespace ctisel::inline v1::riscv
