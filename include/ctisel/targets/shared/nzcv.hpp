// The four flags and the condition codes that Arm's 32-bit and 64-bit architectures have in common.
#pragma once

#include <ctisel/convention.hpp>
#include <ctisel/targets/shared/words.hpp>

namespace ctisel::inline v1::shared::nzcv {

struct NF : flag<> {};
struct ZF : flag<> {};
struct CF : flag<> {};
struct VF : flag<> {};
using clobbers_flags = clobbers<NF, ZF, CF, VF>;

/// A truth value in the flags. A rule for one emits the comparison, and gives the code that tests
/// its outcome.
struct condition : nonterminal<holds<i1>> {};

template <fixed_string Suffix, fixed_string Opposite, int Code, class Holds>
using condition_code = form<condition, assembly<Suffix>, opposite_assembly<Opposite>,
                            meaning<Holds>, encoding<piece<"code", lit<Code>>>>;

template <class Result, class Carry, class Overflow>
using flags_of = meaning<set<NF, is_negative<Result>>, set<ZF, op::eq<Result, lit<0>>>,
                         set<CF, Carry>, set<VF, Overflow>>;

template <class A, class B, class Sum = op::add<A, B>>
using sum_flags = flags_of<Sum, op::ult<Sum, A>, sum_overflows<A, B, Sum>>;

template <class A, class B, class Difference = op::sub<A, B>>
using difference_flags = flags_of<Difference, op::uge<A, B>, sum_overflows<Difference, B, A>>;

// clang-format off
template <class A, class B, class Less = op::flt<A, B>, class Unordered = op::funordered<A, B>>
using float_flags = meaning<set<NF, Less>, set<ZF, op::feq<A, B>>, set<CF, op::bit_not<Less>>, set<VF, Unordered>>;

struct EQ : condition_code<"eq", "ne", 0b0000, ZF> {};
struct NE : condition_code<"ne", "eq", 0b0001, op::bit_not<ZF>> {};
struct HS : condition_code<"hs", "lo", 0b0010, CF> {};
struct LO : condition_code<"lo", "hs", 0b0011, op::bit_not<CF>> {};
struct MI : condition_code<"mi", "pl", 0b0100, NF> {};
struct PL : condition_code<"pl", "mi", 0b0101, op::bit_not<NF>> {};
struct VS : condition_code<"vs", "vc", 0b0110, VF> {};
struct VC : condition_code<"vc", "vs", 0b0111, op::bit_not<VF>> {};
struct HI : condition_code<"hi", "ls", 0b1000, op::bit_and<CF, op::bit_not<ZF>>> {};
struct LS : condition_code<"ls", "hi", 0b1001, op::bit_or<op::bit_not<CF>, ZF>> {};
struct GE : condition_code<"ge", "lt", 0b1010, op::eq<NF, VF>> {};
struct LT : condition_code<"lt", "ge", 0b1011, op::ne<NF, VF>> {};
struct GT : condition_code<"gt", "le", 0b1100, op::bit_and<op::bit_not<ZF>, op::eq<NF, VF>>> {};
struct LE : condition_code<"le", "gt", 0b1101, op::bit_or<ZF, op::ne<NF, VF>>> {};
// clang-format on

using condition_codes = group<EQ, NE, HS, LO, MI, PL, VS, VC, HI, LS, GE, LT, GT, LE>;

/// Words for a convention.
using opposite_codes =
    group<opposites<EQ, NE>, opposites<HS, LO>, opposites<MI, PL>, opposites<VS, VC>,
          opposites<HI, LS>, opposites<GE, LT>, opposites<GT, LE>>;

} // namespace ctisel::inline v1::shared::nzcv
