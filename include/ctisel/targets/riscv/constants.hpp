// Constants, and the addresses of symbols and frame slots.
#pragma once

#include <ctisel/targets/riscv/arithmetic.hpp>

namespace ctisel::inline v1::riscv {

// clang-format off
using imm20 = imm<"k", i32, unsigned_bits<20>>;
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
    spelled<"$rd, $k", "lui">, encoding<u_type<imm20, rd<X>, major::lui>>, often_short<X>> {};

/// It loads any 32-bit constant, with the sequence that the assembler makes. Since it counts as one
/// instruction, the allocator can repeat it instead of spilling its result.
template <class X, class K = constant<X, signed_bits<32>>>
struct LI : instruction<pseudo, spelled<"$rd, $k", "li">, meaning<set<rd<X>, K>>, encoding<first_fit<
    li_bytes<X, rd<X>, K>,
    lui_bytes<X, rd<X>, hi20<checked<K, multiple_of<4096>>>>,
    group<li_bytes<X, rd<X>, checked<op::ashr<K, op::ctz<K>>, signed_bits<6>>>, slli_bytes<X, rd<X>, op::ctz<K>>>,
    group<lui_bytes<X, rd<X>, hi20<K>>, add32_bytes<X, rd<X>, lo12<K>>>>>> {};

/// An auipc and an I-type instruction, which together reach `Place`.
template <class X, class Place, class Rd = rd<X>, unsigned Opcode = major::op_imm, class Through = Rd>
using far_access = group<bytes<8>, cycles<2>, encoding<pc_relative<X, op::sub<Place, here>, Through, Rd, Opcode>>>;

template <class X>
struct LLA : instruction<pseudo, spelled<"$rd, $symbol", "lla">, computes<X, global<X>>, far_access<X, global<X>>> {};

/// A larger offset could take the sum out of reach, where the symbol itself is not.
template <class X, class Sum = op::add<global<X>, constant<X, signed_bits<21>>>>
struct LLA_OFFSET : instruction<pseudo, name<"LLA_OFFSET">, assembly<"lla $rd, $symbol+$k">, computes<X, Sum>,
    far_access<X, Sum>> {};

template <class X>
struct ADDI_SLOT : instruction<pseudo, name<"ADDI_SLOT">, assembly<"addi $rd, sp, $slot">, computes<X, frame_slot<X>>,
    often_short<X>, encoding<i_type<frame_slot<X>, x2, 0, rd<X>, major::op_imm>>> {};

template <class W, class Value> using li = emit<LI<isa_of<W>>, Value>;
template <class Value> using lower_word  = op::sext32<Value>;
template <class Value> using upper_word  = op::ashr<Value, lit<32>>;

/// The lower word is added as a signed number, so the upper word is adjusted for its sign.
template <class X, class K>
using li64 = emit<ADD<X>, emit<SLLI<X>, li<X, upper_word<op::sub<K, lower_word<K>>>>, lit<32>>, li<X, lower_word<K>>>;

template <class W, class K, class... Costs> using by_li = lowered<K, as<W, li<W, K>>, Costs...>;

template <class K> using without_trailing_zeros = op::ashr<K, op::ctz<K>>;
/// The value is shifted to the top, with ones shifted in, which often makes it a small negative one.
template <class K> using without_leading_zeros  = op::bit_not<op::shl<op::bit_not<K>, op::clz<K>>>;

template <class W, class Shift, template <class> class Core, template <class...> class Count, unsigned Bytes>
using shifted_constant = lowered<constant<W, where<op::eq<Core<self>, lower_word<Core<self>>>>>, bytes<Bytes>,
    as<W, emit<Shift, li<W, lower_word<Core<constant<W>>>>, op::bit_and<Count<constant<W>>, lit<63>>>>, cycles<3>>;

template <class W, class X = isa_of<W>>
using register_constants = rules<lowered<lit<0, type_of<W>>, as<W, zero>>,
    with<X, C, by_li<W, constant<W, signed_bits<6>>, bytes<2>>>,
    by_li<W, constant<W, signed_bits<12>>, bytes<4>>,
    by_li<W, constant<W, signed_bits<32>, multiple_of<4096>>, bytes<4>, priority<-1>>,
    by_li<W, constant<W, signed_bits<32>>, bytes<8>, cycles<2>>,
    provided<bits_of<W> == 64, lowered<constant<W>, as<W, li64<X, constant<W>>>, bytes<20>, cycles<6>>,
             shifted_constant<W, SLLI<X>, without_trailing_zeros, op::ctz, 9>,
             shifted_constant<W, SRLI<X>, without_leading_zeros,  op::clz, 10>>>;

template <class W, class K = constant<W>, class Low = li<W, lower_word<K>>>
using pair_constants = rules<lowered<lit<0, type_of<W>>,             as<W, zero, zero>>,
                             lowered<constant<W, unsigned_bits<32>>, as<W, Low, zero>>,
                             lowered<K,                              as<W, Low, li<W, upper_word<K>>>>>;

/// These serve for any kind of value that lives in integer registers.
template <class W> using constants_of = std::conditional_t<is_pair<W>, pair_constants<W>, register_constants<W>>;
// clang-format on

template <class X>
using constants = group<LUI<X>, LI<X>, LLA<X>, LLA_OFFSET<X>, ADDI_SLOT<X>, constants_of<X>,
                        constants_of<other_int<X>>>;

} // namespace ctisel::inline v1::riscv
