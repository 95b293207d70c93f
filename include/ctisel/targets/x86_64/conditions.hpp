// Conditions. A rule for one emits the comparison, and gives the code that tests its outcome.
#pragma once

#include <ctisel/targets/x86_64/arithmetic.hpp>

namespace ctisel::inline v1::x86_64 {

template <fixed_string Suffix, unsigned Code, class Holds>
using condition_code =
    form<condition, assembly<Suffix>, meaning<Holds>, encoding<piece<"code", lit<Code>>>>;

/// The last byte of a conditional instruction's opcode.
template <unsigned Base>
using plus_condition = unit<8, field<7, 4, lit<Base / 16>>, field<3, 0, piece_of<cc, "code">>>;

// clang-format off
struct CC_B  : condition_code<"b",  0x2, CF> {};
struct CC_AE : condition_code<"ae", 0x3, op::bit_not<CF>> {};
struct CC_E  : condition_code<"e",  0x4, ZF> {};
struct CC_NE : condition_code<"ne", 0x5, op::bit_not<ZF>> {};
struct CC_BE : condition_code<"be", 0x6, op::bit_or<CF, ZF>> {};
struct CC_A  : condition_code<"a",  0x7, op::bit_not<op::bit_or<CF, ZF>>> {};
struct CC_S  : condition_code<"s",  0x8, SF> {};
struct CC_P  : condition_code<"p",  0xA, PF> {};
struct CC_NP : condition_code<"np", 0xB, op::bit_not<PF>> {};
struct CC_L  : condition_code<"l",  0xC, op::ne<SF, OF>> {};
struct CC_GE : condition_code<"ge", 0xD, op::eq<SF, OF>> {};
struct CC_LE : condition_code<"le", 0xE, op::bit_or<ZF, op::ne<SF, OF>>> {};
struct CC_G  : condition_code<"g",  0xF, op::bit_and<op::bit_not<ZF>, op::eq<SF, OF>>> {};

template <class W>
struct CMPrr : rr_format<"cmp", W, "$a, $b", sized<W, 0x39>, rb<W>, ra<W>, difference_flags<ra<W>, rb<W>>> {};
template <class W>
struct CMPrm : rm_format<"cmp", W, "$a", sized<W, 0x3B>, ra<W>, difference_flags<ra<W>, loaded<W>>> {};
template <class W>
struct CMPmr : mr_format<"cmp", W, "$b", sized<W, 0x39>, rb<W>, difference_flags<loaded<W>, rb<W>>> {};
template <class W, class Imm>
struct CMPri : ri_format<"cmp", W, Imm, Imm::suffix, "$a", immediate_opcode<W, Imm>, 7, ra<W>,
    difference_flags<ra<W>, immediate<W, Imm>>> {};
template <class W, class Imm>
struct CMPmi : mi_format<"cmp", W, Imm, Imm::suffix, immediate_opcode<W, Imm>, 7,
    difference_flags<loaded<W>, immediate<W, Imm>>> {};

template <class A, class B> using test_flags = logic_flags<op::bit_and<A, B>>;

template <class W>
struct TESTrr : rr_format<"test", W, "$a, $b", sized<W, 0x85>, rb<W>, ra<W>, test_flags<ra<W>, rb<W>>> {};
template <class W, class Imm>
struct TESTri : ri_format<"test", W, Imm, "", "$a", sized<W, 0xF6 + W::wide>, 0, ra<W>,
    test_flags<ra<W>, immediate<W, Imm>>> {};
template <class W, class Imm>
struct TESTmi : mi_format<"test", W, Imm, "", sized<W, 0xF6 + W::wide>, 0, test_flags<loaded<W>, immediate<W, Imm>>> {};

template <unsigned Base, unsigned W, class Reg, class Rm, class Forced = lit<0>>
using conditional_encoding =
    encoding<rex<lit<W>, Reg, lit<0>, Rm, Forced>, octets<0x0F>, plus_condition<Base>, modrm<lit<3>, Reg, Rm>>;

struct SETCC : instruction<assembly<"set$cc $rd">, bytes<3>, meaning<set<rd<w8>, op::zext<cc>>>,
    conditional_encoding<0x90, 0, lit<0>, rd<w8>, forces_rex<w8, rd<w8>>>> {};

/// Its memory form is left out, since that one loads even when the condition is false.
template <class W>
struct CMOVrr : instruction<name<"CMOV", W::suffix, "rr">, assembly<"cmov$cc $rd, $b">, bytes<3 + W::extra>,
    updates<W, op::select<cc, rb<W>, ra<W>>>, conditional_encoding<0x40, W::rex_w, rd<W>, rb<W>>> {};
// clang-format on

template <template <class...> class Predicate, class Code, class W, class Imm,
          class K = immediate<W, Imm>>
using immediate_comparisons =
    rules<tested<Predicate<ra<W>, K>, emit<CMPri<W, Imm>, ra<W>, K>, Code>,
          tested<Predicate<loaded<W>, K>, emit<CMPmi<W, Imm>, mem, K>, Code>>;

template <template <class...> class Predicate, class Code, class W>
using comparisons = rules<tested<Predicate<ra<W>, rb<W>>, emit<CMPrr<W>, ra<W>, rb<W>>, Code>,
                          tested<Predicate<ra<W>, loaded<W>>, emit<CMPrm<W>, ra<W>, mem>, Code>,
                          immediate_comparisons<Predicate, Code, W, ib>,
                          immediate_comparisons<Predicate, Code, W, id>>;

/// An equality also matches with its operands swapped, but an ordering needs a rule for that.
template <template <class...> class Predicate, class Code, class W>
using orderings = rules<comparisons<Predicate, Code, W>,
                        tested<Predicate<loaded<W>, rb<W>>, emit<CMPmr<W>, mem, rb<W>>, Code>>;

/// TEST of a register with itself sets the flags as a comparison with zero does.
template <template <class...> class Predicate, class Code, class W>
using against_zero = tested<Predicate<ra<W>, lit<0>>, emit<TESTrr<W>, ra<W>, ra<W>>, Code>;

template <template <class...> class Predicate, class Code, class W>
using signed_orderings = rules<against_zero<Predicate, Code, W>, orderings<Predicate, Code, W>>;

template <template <class...> class Predicate, class Code, class W, class K = immediate<W, id>,
          class Byte = imm<"k", type_of<W>, unsigned_bits<8>>,
          class LoadedByte = op::zload8<type_of<W>, mem>>
using equalities =
    rules<against_zero<Predicate, Code, W>, comparisons<Predicate, Code, W>,
          tested<Predicate<op::bit_and<ra<W>, rb<W>>, lit<0>>, emit<TESTrr<W>, ra<W>, rb<W>>, Code>,
          tested<Predicate<op::bit_and<ra<W>, Byte>, lit<0>>,
                 emit<TESTri<w8, ib>, ra<W>, op::sext8<Byte>>, Code>,
          tested<Predicate<op::bit_and<ra<W>, K>, lit<0>>, emit<TESTri<W, id>, ra<W>, K>, Code>,
          tested<Predicate<op::bit_and<loaded<W>, K>, lit<0>>, emit<TESTmi<W, id>, mem, K>, Code>,
          tested<Predicate<op::bit_and<LoadedByte, Byte>, lit<0>>,
                 emit<TESTmi<w8, ib>, mem, op::sext8<Byte>>, Code>,
          tested<Predicate<LoadedByte, Byte>, emit<CMPmi<w8, ib>, mem, op::sext8<Byte>>, Code>>;

template <class W>
using conditions_at =
    group<CMPrr<W>, CMPrm<W>, CMPmr<W>, CMPri<W, ib>, CMPri<W, id>, CMPmi<W, ib>, CMPmi<W, id>,
          TESTrr<W>, TESTri<W, id>, TESTmi<W, id>, CMOVrr<W>, equalities<op::eq, CC_E, W>,
          equalities<op::ne, CC_NE, W>, signed_orderings<op::slt, CC_L, W>,
          signed_orderings<op::sle, CC_LE, W>, signed_orderings<op::sgt, CC_G, W>,
          signed_orderings<op::sge, CC_GE, W>, orderings<op::ult, CC_B, W>,
          orderings<op::ule, CC_BE, W>, orderings<op::ugt, CC_A, W>, orderings<op::uge, CC_AE, W>>;

using conditions =
    group<CC_B, CC_AE, CC_E, CC_NE, CC_BE, CC_A, CC_S, CC_P, CC_NP, CC_L, CC_GE, CC_LE, CC_G, SETCC,
          CMPmi<w8, ib>, TESTri<w8, ib>, TESTmi<w8, ib>, conditions_at<w32>, conditions_at<w64>>;

} // namespace ctisel::inline v1::x86_64
