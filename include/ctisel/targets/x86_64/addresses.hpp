// The addressing modes, and LEA. A form costs the bytes that follow the ModR/M byte.
#pragma once

#include <cstdint>
#include <ctisel/targets/x86_64/formats.hpp>

namespace ctisel::inline v1::x86_64 {

using base_register = in<"base", GR64>;
using index_register = in<"index", GR64>;
using scale = imm<"scale", i64, one_of<1, 2, 4, 8>>;
using displacement = imm<"disp", i64, signed_bits<32>>;
using frame_slot = slot<"slot", i64>;
using global = symbol<"symbol", i64>;

/// The mod field says whether the displacement has 0, 8 or 32 bits. A base of rbp or r13 needs one.
template <class Base, class Disp>
using mod_for =
    op::select<op::bit_and<op::eq<Disp, lit<0>>, op::ne<low_three<Base>, lit<5>>>, lit<0>,
               op::select<op::ult<op::add<Disp, lit<128>>, lit<256>>, lit<1>, lit<2>>>;

template <class Base, class Disp>
using displacement_bytes =
    group<only_if<op::eq<mod_for<Base, Disp>, lit<1>>, signed_unit<8, Disp>>,
          only_if<op::eq<mod_for<Base, Disp>, lit<2>>, signed_unit<32, Disp>>>;

/// rsp cannot be an index, because its number means that there is none.
template <class Scale, class Base>
using sib = modrm<op::ctz<Scale>, checked<index_register, where<op::ne<self, lit<4>>>>, Base>;

/// An instruction passes its reg field as `arg<0>`, REX.W as `arg<1>`, and `forces_rex` as
/// `arg<2>`.
template <class Index, class Base, class... Parts>
using address_encoding =
    encoding<piece<"rex", rex<arg<1>, arg<0>, Index, Base, arg<2>>>, piece<"modrm", Parts...>>;

/// In the r/m field, the number of rsp and r12 announces a SIB byte, so these bases need one.
template <class Reg, class Base, class Disp>
using base_and_displacement =
    group<modrm<mod_for<Base, Disp>, Reg, Base>,
          only_if<op::eq<low_three<Base>, lit<4>>, octets<0x24>>, displacement_bytes<Base, Disp>>;

template <class Base, class Disp>
using based = address_encoding<lit<0>, Base, base_and_displacement<arg<0>, Base, Disp>>;

template <class Disp>
using indexed =
    address_encoding<index_register, base_register,
                     modrm<mod_for<base_register, Disp>, arg<0>, lit<4>>, sib<scale, base_register>,
                     displacement_bytes<base_register, Disp>>;

using scaled_index = op::mul<index_register, scale>;

// clang-format off
struct at_base : form<address, assembly<"[$base]">,
    pattern<base_register>, based<base_register, lit<0>>> {};

struct at_base_disp : form<address, assembly<"[$base + $disp]">, bytes<4>,
    pattern<op::add<base_register, displacement>>, based<base_register, displacement>> {};

struct at_base_index : form<address, assembly<"[$base + $scale*$index]">, bytes<1>,
    pattern<op::add<base_register, scaled_index>>, indexed<lit<0>>> {};

struct at_base_index_disp : form<address, assembly<"[$base + $scale*$index + $disp]">, bytes<5>,
    pattern<op::add<op::add<base_register, scaled_index>, displacement>>, indexed<displacement>> {};

struct at_index_disp : form<address, assembly<"[$scale*$index + $disp]">, bytes<5>,
    meaning<op::add<scaled_index, displacement>>,
    address_encoding<index_register, lit<0>, modrm<lit<0>, arg<0>, lit<4>>, sib<scale, lit<5>>,
                     signed_unit<32, displacement>>> {};

struct at_slot : form<address, assembly<"[rsp + $slot]">, bytes<2>,
    pattern<frame_slot>, based<lit<4>, frame_slot>> {};

struct at_slot_disp : form<address, assembly<"[rsp + $slot + $disp]">, bytes<2>,
    pattern<op::add<frame_slot, imm<"disp", i64, signed_bits<31>>>>,
    based<lit<4>, op::add<frame_slot, displacement>>> {};

template <fixed_string Text, class Address>
using rip_relative = form<address, assembly<Text>, bytes<4>, pattern<Address>, lacks<far_data>,
    address_encoding<lit<0>, lit<0>, modrm<lit<0>, arg<0>, lit<5>>, relative<32, Address>>>;

struct at_symbol : rip_relative<"[rip + $symbol]", global> {};
/// A larger offset could take the sum out of reach, where the symbol itself is not.
struct at_symbol_disp
    : rip_relative<"[rip + $symbol + $disp]", op::add<global, imm<"disp", i64, signed_bits<24>>>> {};

template <unsigned Opcode>
using wide_from_symbol = encoding<unit<8, field<7, 3, lit<9>>, field<2, 2, slice<rd<w64>, 3>>, field<1, 0, lit<0>>>,
                                  octets<Opcode>, modrm<lit<0>, rd<w64>, lit<5>>, relative<32, global>>;

/// The priority prefers it to an addition of equal cost, which would overwrite an operand.
struct LEA64 : instruction<assembly<"lea $rd, $m">, bytes<3>, priority<1>,
    pattern<set<rd<w64>, mem>>, encoding<indirect<sized<w64, 0x8D>, rd<w64>>>> {};

struct LEA64s : instruction<assembly<"lea $rd, [rip + $symbol]">, bytes<7>, needs<far_data>, alias_of<LEA64>,
    pattern<set<rd<w64>, global>>, wide_from_symbol<0x8D>> {};

struct LEA32 : instruction<assembly<"lea $rd, $m">, bytes<2>,
    meaning<set<rd<w32>, op::trunc<mem>>>, encoding<indirect<sized<w32, 0x8D>, rd<w32>>>> {};
// clang-format on

/// A 64-bit sum is an address, which any instruction may use. A 32-bit sum takes a LEA32.
template <class W, class Source, unsigned Bytes, class Form>
struct sum : rule<Source, Form, bytes<Bytes>> {};

template <class Source, unsigned Bytes, class Form>
struct sum<w32, Source, Bytes, Form>
    : rule<Source, emit<LEA32, Form>, bytes<2 + Bytes>, priority<1>> {};

/// The sums that an addressing mode computes. The low half of a 64-bit sum depends only on the low
/// halves of its terms, so LEA32 reads 32-bit values through their whole registers.
template <class W>
struct sums {
    using x = in<"base", typename W::read>;
    using y = in<"index", typename W::read>;
    using count = imm<"count", range<1, 3>>;
    /// The two left shifts agree on every such count.
    using shifted = either<op::shl<y, count>, op::masked_shl<y, count>>;
    using factor = op::shl<lit<1>, count>;
    using odd = imm<"k", one_of<3, 5, 9>>;
    template <class Imm>
    using k = imm<"disp", signed_bits<Imm::bits>>;

    template <class Imm, class K = k<Imm>>
    using displaced =
        rules<sum<W, either<op::add<op::add<x, y>, K>, op::add<x, op::add<y, K>>>, 1 + Imm::size,
                  emit<at_base_index_disp, x, y, lit<1>, K>>,
              sum<W,
                  either<op::add<op::add<x, shifted>, K>, op::add<x, op::add<shifted, K>>,
                         op::add<op::add<x, K>, shifted>>,
                  1 + Imm::size, emit<at_base_index_disp, x, y, factor, K>>>;

    using all = rules<sum<W, op::add<x, k<ib>>, 1, emit<at_base_disp, x, k<ib>>>,
                      sum<W, op::add<x, y>, 1, emit<at_base_index, x, y, lit<1>>>,
                      sum<W, op::add<x, shifted>, 1, emit<at_base_index, x, y, factor>>,
                      sum<W, op::add<shifted, k<id>>, 5, emit<at_index_disp, y, factor, k<id>>>,
                      sum<W, op::mul<x, odd>, 1, emit<at_base_index, x, x, op::sub<odd, lit<1>>>>,
                      displaced<ib>, displaced<id>>;
};

/// Subtracting a constant adds its negation, which has the opposite range.
template <class W, class Imm, std::int64_t Limit = std::int64_t{1} << (Imm::bits - 1),
          class K = imm<"k", range<1 - Limit, Limit>>>
using difference = sum<W, op::sub<ra<W>, K>, Imm::size, emit<at_base_disp, ra<W>, op::neg<K>>>;

using addresses = group<at_base, at_base_disp, at_base_index, at_base_index_disp, at_index_disp,
                        at_slot, at_slot_disp, at_symbol, at_symbol_disp, LEA64, LEA64s, LEA32,
                        sums<w64>::all, sums<w32>::all, difference<w64, ib>, difference<w64, id>,
                        difference<w32, ib>, difference<w32, id>,
                        sum<w32, op::add<ra<w32>, immediate<w32, id>>, 4,
                            emit<at_base_disp, ra<w32>, immediate<w32, id>>>>;

} // namespace ctisel::inline v1::x86_64
