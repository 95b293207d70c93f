// Comparisons: as the condition of a branch, and as a truth value in a register.
#pragma once

#include <ctisel/targets/riscv/arithmetic.hpp>

namespace ctisel::inline v1::riscv {

/// An equality with zero on the left has its operands swapped so that it compresses, as in llvm-mc.
template <class X, unsigned Funct3, class Plain, class Turned>
using compared = std::conditional_t<
    has<X, C> && (Funct3 < 2),
    op::select<both<op::eq<rs1<X>, x0>, op::eq<op::lshr<rs2<X>, lit<3>>, lit<1>>>, Turned, Plain>,
    Plain>;

template <class X, fixed_string Suffix, fixed_string Opposite, unsigned Funct3,
          template <class...> class Predicate>
using branch_code =
    form<condition, name<"if_", Suffix>, assembly<Suffix, " $rs1, $rs2">,
         opposite_assembly<Opposite, " $rs1, $rs2">, meaning<Predicate<rs1<X>, rs2<X>>>,
         encoding<piece<"code", lit<Funct3>>, piece<"rs1", compared<X, Funct3, rs1<X>, rs2<X>>>,
                  piece<"rs2", compared<X, Funct3, rs2<X>, rs1<X>>>>>;

// clang-format off
template <class X> struct if_eq  : branch_code<X, "eq",  "ne",  0b000, op::eq> {};
template <class X> struct if_ne  : branch_code<X, "ne",  "eq",  0b001, op::ne> {};
template <class X> struct if_lt  : branch_code<X, "lt",  "ge",  0b100, op::slt> {};
template <class X> struct if_ge  : branch_code<X, "ge",  "lt",  0b101, op::sge> {};
template <class X> struct if_ltu : branch_code<X, "ltu", "geu", 0b110, op::ult> {};
template <class X> struct if_geu : branch_code<X, "geu", "ltu", 0b111, op::uge> {};

template <class X, class Value> using is_zero    = emit<if_eq<X>, Value, zero>;
template <class X, class Value> using is_nonzero = emit<if_ne<X>, Value, zero>;
template <class X, class Value> using flipped    = emit<XORI<X>, Value, lit<1>>;

/// A rule that leaves a truth value in a register.
template <class X, class Source, class Value>
struct decided : rule<Source, yield<BOOL<X>, Value>> {};

/// A strict ordering and its opposite.
template <class X, class Less, class NotLess, class IfLess, class IfNotLess, class Set>
using ordering = rules<tested<Less, IfLess>, tested<NotLess, IfNotLess>, decided<X, Less, Set>,
                       decided<X, NotLess, flipped<X, Set>>>;

/// `Difference` is zero just when the operands are equal.
template <class X, class A, class B, class Difference>
using equality = rules<decided<X, op::eq<A, B>, emit<SLTIU<X>, Difference, lit<1>>>,
                       decided<X, op::ne<A, B>, snez<X, Difference>>>;

/// Sign extension keeps both orders, so narrow values are compared as whole registers.
template <class W, class X = isa_of<W>, class A = full1<W>, class B = full2<W>, class K = imm12<W>>
using comparisons_of =
    rules<tested<op::eq<A, B>, emit<if_eq<X>, A, B>>, tested<op::ne<A, B>, emit<if_ne<X>, A, B>>,
          ordering<X, op::slt<A, B>, op::sge<A, B>, emit<if_lt<X>, A, B>, emit<if_ge<X>, A, B>, emit<SLT<X>, A, B>>,
          ordering<X, op::ult<A, B>, op::uge<A, B>, emit<if_ltu<X>, A, B>, emit<if_geu<X>, A, B>, emit<SLTU<X>, A, B>>,
          tested<op::sgt<A, lit<-1>>, emit<if_ge<X>, A, zero>>, tested<op::sle<A, lit<-1>>, emit<if_lt<X>, A, zero>>,
          tested<op::slt<A, lit<1>>, emit<if_ge<X>, zero, A>>, tested<op::sge<A, lit<1>>, emit<if_lt<X>, zero, A>>,
          decided<X, op::slt<A, K>, emit<SLTI<X>, A, K>>,
          decided<X, op::ult<A, K>, emit<SLTIU<X>, A, K>>, equality<X, A, lit<0>, A>,
          equality<X, A, K, emit<XORI<X>, A, K>>, equality<X, A, B, emit<XOR<X>, A, B>>>;

template <class X>
using conditions = group<if_eq<X>, if_ne<X>, if_lt<X>, if_ge<X>, if_ltu<X>, if_geu<X>,
                         comparisons_of<X>, on_rv64<X, comparisons_of<narrow<X>>>,
    adopts<library::sgt_by_mirror, library::sle_by_mirror, library::ugt_by_mirror, library::ule_by_mirror>>;
// clang-format on

} // namespace ctisel::inline v1::riscv
