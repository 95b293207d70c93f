// Comparisons, and the truth values and choices that come of them.
#pragma once

#include <ctisel/targets/arm/constants.hpp>
#include <ctisel/targets/arm/memory.hpp>
#include <ctisel/targets/shared/booleans.hpp>

namespace ctisel::inline v1::arm {

// clang-format off
/// It makes the next instruction conditional, or the next two on opposite conditions.
template <class Cond = cond> using if_then = halfword<binary<"10111111">, bits<4, Cond>, binary<"1000">>;
using if_then_else = halfword<binary<"10111111">, bits<4, cond>, part<inverted_cond, 0>, binary<"100">>;

/// Within an IT block, the short move leaves the flags alone. The order is that of LLVM's assembler.
template <class K, class Rd>
using conditional_constant = first_fit<halfword<binary<"00100">, Rd, bits<8, K>>,
    with_imm16<"100100", checked<K, range<256, 65535>>, Rd>, with_modified<"00100", none, Rd, K>>;

template <fixed_string Text, class Value, class... Parts>
using it_block = instruction<pseudo, assembly<Text>, cycles<2>, pattern<set<rdn, Value>>, encoding<Parts...>>;

struct MOVcc : it_block<"it $cc\nmov$cc $rd, $rm",   op::select<cc, rm, rn>,       if_then<>,
    special_data<"10", rm, rdn>> {};
struct MOVcci : it_block<"it $cc\nmov$cc $rd, #$k", op::select<cc, modified, rn>, if_then<>,
    conditional_constant<modified, rdn>> {};
struct MOVunless : instruction<pseudo, assembly<"it $!cc\nmov$!cc $rd, $rm">, cycles<2>,
    meaning<set<rdn, op::select<cc, rn, rm>>>, encoding<if_then<inverted_cond>, special_data<"10", rm, rdn>>> {};
struct MOVunlessi : instruction<pseudo, assembly<"it $!cc\nmov$!cc $rd, #$k">, cycles<2>, priority<-1>,
    pattern<set<rdn, op::select<cc, rn, modified>>>,
    encoding<if_then<inverted_cond>, conditional_constant<modified, rdn>>> {};

struct SETcc : instruction<pseudo, assembly<"ite $cc\nmov$cc $rd, #1\nmov$!cc $rd, #0">, bytes<6>, cycles<2>,
    meaning<set<rd, op::zext<i32, cc>>>,
    encoding<if_then_else, conditional_constant<lit<1>, rd>, conditional_constant<lit<0>, rd>>> {};

// ARMv6-M branches instead.
struct tMOVcc : instruction<pseudo, assembly<"b$!cc 1f\nmov $rd, $rm\n1:">, cycles<3>,
    pattern<set<ldn, op::select<cc, lm, ln>>>, encoding<skip<lit<2>>, special_data<"10", lm, ldn>>> {};
struct tSETcc : instruction<pseudo, assembly<"b$!cc 1f\nmovs $rd, #1\nb 2f\n1: movs $rd, #0\n2:">, bytes<8>, cycles<4>,
    meaning<set<ld, op::zext<i32, cc>>>, clobbers<NF, ZF>,
    encoding<skip<lit<4>>, halfword<binary<"00100">, ld, binary<"00000001">>, short_jump<lit<0>>,
             halfword<binary<"00100">, ld, binary<"00000000">>>> {};

template <class X, class Narrow, class Wide> using by_isa = std::conditional_t<has<X, thumb2>, Wide, Narrow>;

template <class X> using CHOOSE  = by_isa<X, tMOVcc, MOVcc>;
template <class X> using COMPARE = by_isa<X, tCMP, test_r<CMP>>;
template <class X> using COMPARE_CONSTANT = by_isa<X, tCMPi, test_i<CMP>>;

using negative_modified = constant<range<INT32_MIN + 1, -1>, where<is_modified<op::neg<self>>>>;

template <class X, template <class...> class Predicate, class Code, class K = by_isa<X, imm8, modified>>
using comparisons = rules<tested<Predicate<wn<X>, wm<X>>, emit<COMPARE<X>, wn<X>, wm<X>>, Code>,
                          tested<Predicate<wn<X>, K>, emit<COMPARE_CONSTANT<X>, wn<X>, K>, Code>,
    with<X, thumb2, tested<Predicate<rn, shifted>, emit<test_s<CMP>, rn, shifted>, Code>,
                    lowered<Predicate<rn, negative_modified>, priority<-1>,
                        emit<test_i<CMN>, rn, op::neg<negative_modified>>, emit<Code>>>>;

template <class X, template <class...> class Predicate, class Code>
using equalities = rules<comparisons<X, Predicate, Code>,
    tested<Predicate<op::bit_and<wn<X>, wm<X>>, lit<0>>, emit<by_isa<X, tTST, test_r<TST>>, wn<X>, wm<X>>, Code>,
    with<X, thumb2, tested<Predicate<op::bit_and<rn, modified>, lit<0>>, emit<test_i<TST>, rn, modified>, Code>>>;

template <template <class...> class Operation, class Narrow, class Wide>
struct bitwise : shared::row<"", "", Operation> {
    template <class X> using of = by_isa<X, Narrow, rr<Wide>>;
};

template <class X, class P = shared::truth<BOOL<X>>, class Q = shared::other_truth<BOOL<X>>>
struct truth_steps {
    using holder   = BOOL<X>;
    using flags    = cc;
    using place    = wn<X>;
    using equal    = EQ;
    using unequal  = NE;
    using set      = emit<by_isa<X, tSETcc, SETcc>, cc>;
    using test     = emit<COMPARE_CONSTANT<X>, P, lit<0>>;
    using compare  = emit<COMPARE<X>, P, Q>;
    using constant = emit<by_isa<X, tMOVSi, MOVi>, imm<"k", i1>>;
    using negate   = by_isa<X, emit<tEORS, P, emit<tMOVSi, lit<1>>>, emit<ri<EOR>, P, lit<1>>>;
    using select   = emit<CHOOSE<X>, cc, P, Q>;
    using load     = emit<by_isa<X, tLDRBi, at_offset<LDRB>>, place, lit<0>>;
    using store    = emit<by_isa<X, tSTRBi, at_offset<STRB>>, place, lit<0>, P>;

    template <class Row>   using combine    = emit<typename Row::template of<X>, P, Q>;
    template <class Value>
    using lowest_bit = by_isa<X, emit<tANDS, Value, emit<tMOVSi, lit<1>>>, emit<ri<AND>, Value, lit<1>>>;
};

template <class X>
using conditions = group<condition_codes, without<X, thumb2, tMOVcc, tSETcc>,
    with<X, thumb2, MOVcc, MOVcci, MOVunless, MOVunlessi, SETcc>,
    equalities<X, op::eq, EQ>, equalities<X, op::ne, NE>,
    comparisons<X, op::slt, LT>, comparisons<X, op::sle, LE>, comparisons<X, op::sgt, GT>, comparisons<X, op::sge, GE>,
    comparisons<X, op::ult, LO>, comparisons<X, op::ule, LS>, comparisons<X, op::ugt, HI>, comparisons<X, op::uge, HS>,
    typename shared::truth_rules<truth_steps<X>>::template all<bitwise<op::bit_and, tANDS, AND>,
        bitwise<op::bit_or, tORRS, ORR>, bitwise<op::bit_xor, tEORS, EOR>, shared::operand_size<32, i32, WORD<X>>>>;
// clang-format on

} // namespace ctisel::inline v1::arm
