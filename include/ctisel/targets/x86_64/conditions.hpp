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

/// The ways to compare two values, for a predicate and the code that tests it. As in an
/// instruction's name, the last letters are the operands.
template <template <class...> class Predicate, class Code, class W>
struct compare {
    template <class A, class B, class Comparison>
    using by = rule<Predicate<A, B>, Comparison, emit<Code>>;
    template <class A, class B, class Comparison>
    using by_test = by<op::bit_and<A, B>, lit<0>, Comparison>;

    using a = ra<W>;
    using b = rb<W>;
    using m = loaded<W>;
    using k8 = immediate<W, ib>;
    using k = immediate<W, id>;
    using u8 = imm<"k", type_of<W>, unsigned_bits<8>>;
    using m8 = op::zload8<type_of<W>, mem>;

    struct rr       : by<a,  b,  emit<CMPrr<W>, a, b>> {};
    struct rm       : by<a,  m,  emit<CMPrm<W>, a, mem>> {};
    struct mr       : by<m,  b,  emit<CMPmr<W>, mem, b>> {};
    struct ri8      : by<a,  k8, emit<CMPri<W, ib>, a, k8>> {};
    struct mi8      : by<m,  k8, emit<CMPmi<W, ib>, mem, k8>> {};
    struct ri       : by<a,  k,  emit<CMPri<W, id>, a, k>> {};
    struct mi       : by<m,  k,  emit<CMPmi<W, id>, mem, k>> {};
    struct byte_mi  : by<m8, u8, emit<CMPmi<w8, ib>, mem, op::sext8<u8>>> {};
    /// TEST of a register with itself sets the flags as a comparison with zero does.
    struct zero     : by<a, lit<0>, emit<TESTrr<W>, a, a>> {};
    struct test_rr  : by_test<a,  b,  emit<TESTrr<W>, a, b>> {};
    struct test_ri8 : by_test<a,  u8, emit<TESTri<w8, ib>, a, op::sext8<u8>>> {};
    struct test_ri  : by_test<a,  k,  emit<TESTri<W, id>, a, k>> {};
    struct test_mi  : by_test<m,  k,  emit<TESTmi<W, id>, mem, k>> {};
    struct test_mi8 : by_test<m8, u8, emit<TESTmi<w8, ib>, mem, op::sext8<u8>>> {};

    using common = rules<rr, rm, ri8, mi8, ri, mi>;
    /// An equality also matches with its operands swapped, but an ordering needs a rule for that.
    using ordering = rules<common, mr>;
    using signed_ordering = rules<zero, ordering>;
    using equality = rules<zero, common, test_rr, test_ri8, test_ri, test_mi, test_mi8, byte_mi>;
};

template <template <class...> class Predicate, class Code, class W>
using equalities = typename compare<Predicate, Code, W>::equality;
template <template <class...> class Predicate, class Code, class W>
using orderings = typename compare<Predicate, Code, W>::ordering;
template <template <class...> class Predicate, class Code, class W>
using signed_orderings = typename compare<Predicate, Code, W>::signed_ordering;
// clang-format on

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
