// The instruction formats: prefixes, REX, VEX and ModR/M.
#pragma once

#include <ctisel/targets/x86_64/operands.hpp>
#include <type_traits>

namespace ctisel::inline v1::x86_64 {

template <class Value>
using octet = unit<8, field<7, 0, Value>>;
template <unsigned... Bytes>
using octets = group<octet<lit<Bytes>>...>;

template <unsigned Bits, class Value>
using signed_unit = unit<Bits, signed_field<Bits - 1, 0, Value>>;

/// The REX prefix is present if one of its bits is set, or if `Forced` is not zero.
template <class W, class Reg, class Index, class Base, class Forced = lit<0>>
using rex =
    only_if<op::bit_or<op::bit_or<W, Forced>, slice<op::bit_or<Reg, op::bit_or<Index, Base>>, 3>>,
            unit<8, field<7, 4, lit<4>>, field<3, 3, W>, field<2, 2, slice<Reg, 3>>,
                 field<1, 1, slice<Index, 3>>, field<0, 0, slice<Base, 3>>>>;

/// Without a REX prefix, the numbers of spl, bpl, sil and dil mean ah, ch, dh and bh.
template <class W, class Register>
using forces_rex = std::conditional_t<W::bits == 8, op::uge<Register, lit<4>>, lit<0>>;

/// The three bits of a register's number that a ModR/M byte holds. REX holds the fourth.
template <class Register>
using low_three = slice<Register, 2, 0>;

/// A SIB byte has the same layout: scale, index and base.
template <class Mod, class Reg, class Rm>
using modrm = unit<8, field<7, 6, Mod>, field<5, 3, low_three<Reg>>, field<2, 0, low_three<Rm>>>;

/// A mandatory prefix or 0, the REX.W bit, and the opcode's bytes.
template <unsigned Prefix, unsigned W, unsigned... Bytes>
struct prefixed {
    using prefix = only_if<lit<Prefix>, octets<Prefix>>;
    using rex_w = lit<W>;
    using code = octets<Bytes...>;
    static constexpr unsigned size = (Prefix != 0 ? 1 : 0) + W + sizeof...(Bytes);
};

/// An integer opcode at an operand size.
template <class W, unsigned... Bytes>
using sized = prefixed<W::bits == 16 ? 0x66 : 0, W::rex_w, Bytes...>;

/// The manual's "/r" or "/digit" with a register as r/m.
template <class Opcode, class Reg, class Rm, class Forced = lit<0>>
using direct = group<typename Opcode::prefix, rex<typename Opcode::rex_w, Reg, lit<0>, Rm, Forced>,
                     typename Opcode::code, modrm<lit<3>, Reg, Rm>>;

/// The same with `mem` as r/m. The address supplies the REX prefix and all that follows the opcode.
template <class Opcode, class Reg, class Forced = lit<0>>
using indirect =
    group<typename Opcode::prefix, piece_of<mem, "rex", Reg, typename Opcode::rex_w, Forced>,
          typename Opcode::code, piece_of<mem, "modrm", Reg>>;

/// The manual's "+rd": the register is in the last opcode byte.
template <unsigned W, class Register, unsigned Last, unsigned... Escape>
using plus_register = group<rex<lit<W>, lit<0>, lit<0>, Register>, octets<Escape...>,
                            unit<8, field<7, 3, lit<Last / 8>>, field<2, 0, low_three<Register>>>>;

enum class vex_map : unsigned char { x0F38 = 2, x0F3A };
enum class vex_prefix : unsigned char { none, x66, xF3, xF2 };

/// The three-byte VEX format with a register as r/m. `Extra` is the register in VEX.vvvv, or 0.
template <class W, vex_prefix Prefix, vex_map Map, unsigned Opcode, class Reg, class Extra,
          class Rm>
using vex = group<octets<0xC4>,
                  unit<8, field<7, 7, slice<op::bit_not<Reg>, 3>>, field<6, 6, lit<1>>,
                       field<5, 5, slice<op::bit_not<Rm>, 3>>, field<4, 0, lit<Map>>>,
                  unit<8, field<7, 7, lit<W::rex_w>>, field<6, 3, slice<op::bit_not<Extra>, 3, 0>>,
                       field<2, 2, lit<0>>, field<1, 0, lit<Prefix>>>,
                  octets<Opcode>, modrm<lit<3>, Reg, Rm>>;

template <unsigned Bits, class Destination>
using relative = signed_unit<Bits, op::sub<Destination, next_instruction>>;

/// Marks the one member of a family that has the same bytes as another instruction.
template <bool Applies, class Original>
using alias_if = std::conditional_t<Applies, alias_of<Original>, group<>>;

// Whole instructions, by their operands: r is a register, m is memory and i is an immediate. As in
// LLVM, a name is the mnemonic, the size and those letters. `Text` prints the register operands.

// clang-format off
template <fixed_string Mnemonic, class W, fixed_string Text, class Opcode, class Reg, class Rm, class... More>
using rr_format = instruction<name<capitals<Mnemonic>, W::title, "rr">, assembly<Mnemonic, W::letters, " ", Text>,
    bytes<Opcode::size + 1>, encoding<direct<Opcode, Reg, Rm>>, More...>;

template <fixed_string Mnemonic, class W, fixed_string Text, class Opcode, class Reg, class... More>
using rm_format = instruction<name<capitals<Mnemonic>, W::title, "rm">, bytes<Opcode::size + 1>,
    assembly<Mnemonic, W::letters, " ", Text, ", ", W::memory>, encoding<indirect<Opcode, Reg>>, More...>;

template <fixed_string Mnemonic, class W, fixed_string Text, class Opcode, class Reg, class... More>
using mr_format = instruction<name<capitals<Mnemonic>, W::title, "mr">, bytes<Opcode::size + 1>, More...,
    assembly<Mnemonic, W::letters, " ", W::memory, ", ", Text>, encoding<indirect<Opcode, Reg, forces_rex<W, Reg>>>>;

/// `Tail` ends the name. `Digit` stands in the reg field, where it extends the opcode.
template <fixed_string Mnemonic, class W, class Imm, fixed_string Tail, fixed_string Text, class Opcode, unsigned Digit,
          class Rm, class... More>
using ri_format = instruction<name<capitals<Mnemonic>, W::title, "ri", Tail>, assembly<Mnemonic, " ", Text, ", $k">,
    bytes<Opcode::size + 1 + Imm::size>, More...,
    encoding<direct<Opcode, lit<Digit>, Rm, forces_rex<W, Rm>>, signed_unit<Imm::bits, immediate<W, Imm>>>>;

template <fixed_string Mnemonic, class W, class Imm, fixed_string Tail, class Opcode, unsigned Digit, class... More>
using mi_format = instruction<name<capitals<Mnemonic>, W::title, "mi", Tail>, bytes<Opcode::size + 1 + Imm::size>,
    assembly<Mnemonic, " ", W::memory, ", $k">, More...,
    encoding<indirect<Opcode, lit<Digit>>, signed_unit<Imm::bits, immediate<W, Imm>>>>;

template <fixed_string Mnemonic, class W, fixed_string Text, vex_prefix Prefix, unsigned Opcode, class Reg, class Extra,
          class Rm, class... More>
using vex_format = instruction<name<capitals<Mnemonic>, W::title, "rr">, assembly<Mnemonic, " ", Text>, bytes<5>,
    encoding<vex<W, Prefix, vex_map::x0F38, Opcode, Reg, Extra, Rm>>, More...>;
// clang-format on

} // namespace ctisel::inline v1::x86_64
