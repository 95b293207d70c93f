// Branches, calls and traps.
#pragma once

#include <ctisel/targets/arm/narrow.hpp>
#include <ctisel/targets/arm/wide.hpp>

namespace ctisel::inline v1::arm {

// clang-format off
using nop = halfword<binary<"1011111100000000">>;

/// It pads to a multiple of four bytes, if so many bytes of the instruction come first.
template <unsigned Start = 0> using word_aligned = only_if<op::bit_and<op::add<here, lit<Start>>, lit<2>>, nop>;
template <unsigned Start = 0> using next_word    = op::bit_and<op::add<here, lit<Start + 2>>, lit<-4>>;
inline constexpr fixed_string align_text = ".balignw 4, 0xbf00";

/// The program counter reads four bytes ahead of the instruction, which starts at this byte.
template <unsigned Bits, unsigned Start = 0, class Target = destination>
using distance = checked<op::sub<Target, op::add<here, lit<Start + 4>>>, signed_bits<Bits>>;

template <class Cond, class D> using short_branch = halfword<binary<"1101">, bits<4, Cond>, part<D, 8, 1>>;
template <class D>             using short_jump   = halfword<binary<"11100">, part<D, 11, 1>>;
template <class D>
using long_branch = halfwords<binary<"11110">, part<D, 20>, cond, part<D, 17, 12>, binary<"10">, part<D, 18>,
    binary<"0">, part<D, 19>, part<D, 11, 1>>;

/// Two bits of the distance are stored as whether they equal its sign.
template <class D, unsigned Bit> using like_sign = bits<1, op::eq<slice<D, Bit>, slice<D, 24>>>;
template <class D, fixed_string Links = "0">
using long_jump = halfwords<binary<"11110">, part<D, 24>, part<D, 21, 12>, binary<"1">, binary<Links>, like_sign<D, 23>,
    binary<"1">, like_sign<D, 22>, part<D, 11, 1>>;

using pc = lit<15>;
template <class Value> using data_word = unit<32, field<31, 0, as_unsigned<Value>>>;

/// ARMv6-M has no long jump but BL, which would lose the return address. This one borrows r0.
template <unsigned Start>
using far_jump = group<halfword<binary<"1011010000000001">>,
    halfword<binary<"01001000">,
        scaled<8, op::sub<next_word<Start + 10>, op::bit_and<op::add<here, lit<Start + 6>>, lit<-4>>>, 2>>,
    special_data<"10", lit<0>, lit<12>>, halfword<binary<"1011110000000001">>, special_data<"00", lit<12>, pc>,
    word_aligned<Start + 10>, data_word<distance<32, Start + 8>>>;
inline constexpr auto far_jump_text = joined<"push {r0}\nldr r0, 3f\nmov r12, r0\npop {r0}\n2: add pc, r12\n",
    align_text, "\n3: .word $to - 2b - 4">;
using jumps_far = group<clobbers<ip>, waive<"clobbered-state">>; // That register holds nothing of value.

/// Beyond its reach, a conditional branch becomes its opposite, which skips a jump of so many bytes.
template <class Bytes> using skip = short_branch<inverted_cond, op::sub<Bytes, lit<2>>>;

struct tB : instruction<assembly<"b $to">, bytes<2>, pattern<op::jump<destination>>, jumps_far,
    far_assembly<2044, 2048, far_jump_text>, encoding<relaxed<short_jump<distance<12>>, far_jump<0>>>> {};

struct tBcc : instruction<assembly<"b$cc $to">, bytes<2>, pattern<op::branch<cc, destination>>, jumps_far,
    far_assembly<252, 256, "b$!cc 1f\nb $to\n1:">, far_assembly<2042, 2048, "b$!cc 1f\n", far_jump_text, "\n1:">,
    encoding<relaxed<short_branch<cond, distance<9>>, group<skip<lit<2>>, short_jump<distance<12, 2>>>,
                     group<skip<op::sub<next_word<16>, op::add<here, lit<2>>>>, far_jump<2>>>>> {};

struct B : instruction<assembly<"b $to">, bytes<2>, pattern<op::jump<destination>>,
    encoding<relaxed<short_jump<distance<12>>, long_jump<distance<25>>>>> {};

struct Bcc : instruction<assembly<"b$cc $to">, bytes<2>, pattern<op::branch<cc, destination>>,
    far_assembly<(1 << 20) - 4, 1 << 20, "b$!cc 1f\nb.w $to\n1:">,
    encoding<relaxed<short_branch<cond, distance<9>>, long_branch<distance<21>>,
        group<skip<lit<4>>, long_jump<distance<25, 2>>>>>> {};

template <int Nonzero, class D>
using compare_word = halfword<binary<"1011">, bits<1, lit<Nonzero>>, binary<"0">, part<D, 6>, binary<"1">,
    part<D, 5, 1>, ln>;

/// It goes only forwards. It cannot reach the next instruction, so an assembler makes a NOP of that.
template <fixed_string Mnemonic, fixed_string Opposite, int Nonzero, template <class...> class Predicate>
using compare_and_branch = instruction<assembly<Mnemonic, " $rn, $to">, bytes<2>, conditional_terminator,
    meaning<op::branch<Predicate<ln, lit<0>>, destination>>, far_assembly<-1, 128, Opposite, " $rn, 1f\nb $to\n1:">,
    encoding<relaxed<halfword<binary<"10111111">, bits<8, op::add<checked<distance<8>, one_of<-2>>, lit<2>>>>,
                     compare_word<Nonzero, checked<distance<8>, range<0, 126>>>,
                     group<compare_word<1 - Nonzero, lit<0>>, short_jump<distance<12, 2>>>,
                     group<compare_word<1 - Nonzero, lit<2>>, long_jump<distance<25, 2>>>>>>;

struct CBZ  : compare_and_branch<"cbz",  "cbnz", 0, op::eq> {};
struct CBNZ : compare_and_branch<"cbnz", "cbz",  1, op::ne> {};

template <class Class> using entry = out<"entry", Class, early_clobber>;
using from_table = op::sub<each_label, next_instruction>;

/// The table holds halved distances if all its labels are near and ahead, and otherwise jumps.
struct TBH : instruction<pseudo, operands<entry<GPR>, rn, variable_operands>, pattern<op::jump_table<rn>>, cycles<4>,
    assembly<"tbh [pc, $rn, lsl #1]\n1:$(\n.short ($* - 1b) / 2$)">, waive<"operand-not-encoded">,
    far_assembly<-1, 131000, "lsl $entry, $rn, #2\nadd pc, $entry\nnop$(\nb.w $*$)">,
    encoding<relaxed<
        group<halfwords<binary<"1110100011011111">, binary<"111100000001">, rn>,
            label_table<halfword<scaled<16, from_table, 1>>>>,
        group<with_register<"00100", none, entry<GPR>, rn, lit<0>, lit<2>>, special_data<"00", entry<GPR>, pc>, nop,
              label_table<long_jump<checked<op::sub<each_label, op::add<each_entry, lit<4>>>, signed_bits<25>>>>>>>> {};

struct tTABLE : instruction<pseudo, operands<entry<LOW>, ln, variable_operands>, pattern<op::jump_table<ln>>,
    clobbers_flags, bytes<12>, cycles<7>,
    assembly<"lsls $entry, $rn, #2\n", align_text,
        "\nadd $entry, pc\nldr $entry, [$entry, #4]\nadd pc, $entry\nnop\n1:$(\n.word $* - 1b$)">,
    encoding<halfword<binary<"0000000010">, ln, entry<LOW>>, word_aligned<2>, special_data<"00", pc, entry<LOW>>,
             halfword<binary<"0110100001">, entry<LOW>, entry<LOW>>, special_data<"00", entry<LOW>, pc>, nop,
             label_table<data_word<from_table>>>> {};

/// The address lacks the bit that marks Thumb code, which the jump to it does not need.
struct ADR_LABEL : instruction<pseudo, pattern<set<ld, op::label_address<destination>>>, bytes<12>, cycles<5>,
    assembly<align_text, "\nldr $rd, 1f\nb 2f\n1: .word $to - 2f - 4\n2: add $rd, pc">,
    encoding<word_aligned<>, halfword<binary<"01001">, ld, binary<"00000000">>, short_jump<lit<2>>,
             data_word<op::sub<destination, op::add<next_word<>, lit<12>>>>, special_data<"00", pc, ld>>> {};

struct JUMP_TO : instruction<pseudo, assembly<"mov pc, $rm$($)">, bytes<2>, cycles<2>, operands<rm, variable_operands>,
    pattern<op::indirect_jump<rm>>, encoding<special_data<"10", rm, pc>>> {};

template <fixed_string Links, class Rm = rm>
using exchange = halfword<binary<"01000111">, binary<Links>, bits<4, Rm>, binary<"000">>;
using call_word = long_jump<distance<25, 0, global>, "1">;

/// The convention says which other registers a call changes.
template <fixed_string Text, unsigned Bytes, class... Parts>
using calling = group<assembly<Text>, bytes<Bytes>, cycles<2>, clobbers<NF, ZF, CF, VF, lr>, encoding<Parts...>>;

struct BL : instruction<operands<global, variable_operands>, pattern<op::call<global>>,
    calling<"bl $symbol", 4, call_word>> {};
struct BLX : instruction<operands<rm, variable_operands>, pattern<op::call<rm>>,
    calling<"blx $rm", 2, exchange<"1">>> {};

/// A variadic function returns a float in core registers, even where others do not. So it is copied
/// to where those would leave it.
template <class X, fixed_string Name, class Callee, fixed_string Text, class Call>
struct VARIADIC : instruction<pseudo, name<"VARIADIC_", Name>, waive<"operand-not-encoded">,
    operands<Callee, shared::named_count, variable_operands>, pattern<op::variadic_call<Callee, shared::named_count>>,
    std::conditional_t<has<X, hard_float>,
        calling<joined<Text, "\nvmov d0, r0, r1">, 8, Call,
            halfwords<binary<"1110110001000001">, binary<"0000101100010000">>>,
        calling<Text, 4, Call>>> {};

struct TAIL_B  : instruction<pseudo, assembly<"b.w $symbol">, operands<global, variable_operands>,
    pattern<op::tail_call<global>>, encoding<long_jump<distance<25, 0, global>>>> {};
struct TAIL_BX : instruction<pseudo, assembly<"bx $rm">, bytes<2>, cycles<2>, operands<rm, variable_operands>,
    pattern<op::tail_call<rm>>, encoding<exchange<"0">>> {};

struct RET : instruction<assembly<"bx lr">, bytes<2>, operands<variable_operands>, pattern<op::ret<>>,
    implicit_uses<lr>, encoding<exchange<"0", lit<14>>>> {};
struct UDF : narrow<"udf #0", pattern<op::trap<>>, binary<"1101111000000000">> {};

template <class X> using JUMP = std::conditional_t<has<X, thumb2>, B, tB>;

template <class X>
using control_flow = group<BL, BLX, RET, UDF, ADR_LABEL, JUMP_TO,
    VARIADIC<X, "BL", global, "bl $symbol", call_word>, VARIADIC<X, "BLX", rm, "blx $rm", exchange<"1">>,
    without<X, thumb2, tB, tBcc, tTABLE>, with<X, thumb2, B, Bcc, CBZ, CBNZ, TBH, TAIL_B, TAIL_BX>>;
// clang-format on

} // namespace ctisel::inline v1::arm
