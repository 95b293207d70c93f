// Multiplication, by the M extension or by the library.
#pragma once

#include <ctisel/targets/riscv/library.hpp>
#include <ctisel/targets/riscv/pairs.hpp>

namespace ctisel::inline v1::riscv {

template <class W, fixed_string Mnemonic, unsigned Funct3, template <class...> class Operation,
          unsigned Cycles>
using m_instruction = r_instruction<W, Mnemonic, 0x01, Funct3, on_registers<W, Operation>,
                                    compress<>, cycles<Cycles>, needs<M>>;

// clang-format off
template <class W> struct MUL   : m_instruction<W, "mul",   0b000, op::mul,       3> {};
template <class X> struct MULH  : m_instruction<X, "mulh",  0b001, op::smul_high, 3> {};
template <class X> struct MULHU : m_instruction<X, "mulhu", 0b011, op::umul_high, 3> {};

template <class X> using lower_result = typename passed<X>::output;
template <class X> using upper_result = out<"high", GPR<X>, fixed<"a1">>;

/// No type is as wide as its 128-bit operands, so it is described by their halves.
template <class X, class LowA = argument_value<X, 0>, class HighA = argument_value<X, 1>,
          class LowB = argument_value<X, 2>, class HighB = argument_value<X, 3>>
struct MULTI3 : routine_call<X, "__multi3",
    operands<lower_result<X>, upper_result<X>, global<X>, LowA, HighA, LowB, HighB>,
    meaning<set<lower_result<X>, op::mul<LowA, LowB>>,
            set<upper_result<X>,
                op::add<op::umul_high<LowA, LowB>, op::add<op::mul<LowA, HighB>, op::mul<HighA, LowB>>>>>> {};

template <class W> using multiply_routine = routine<joined<"__mul", int_mode<W>, "3">, op::mul, W>;
// clang-format on

// `by_m` and `by_library` are two ways to multiply. Each names a product `Name`, and the upper half
// of a `widening` one `Name.high`.

template <class X>
struct by_m {
    using applies = needs<M>;
    template <fixed_string Name, class A, class B>
    using product = let<Name, MUL<X>, A, B>;
    template <fixed_string Name, class A, class B>
    using widening = group<let<joined<Name, ".high">, MULHU<X>, A, B>, product<Name, A, B>>;
};

template <class X>
struct by_library {
    using applies = lacks<M>;
    using double_width =
        std::conditional_t<X::xlen == 32, ROUTINE<"__muldi3", op::mul, wide<X>, wide<X>, 0, 1>,
                           MULTI3<X>>;
    static constexpr fixed_string<9> double_name = X::xlen == 32 ? "__muldi3" : "__multi3";

    template <fixed_string Name, class A, class B>
    using product = typename multiply_routine<X>::template on_registers<Name, A, B>;
    template <fixed_string Name, class A, class B, class AboveA = zero, class AboveB = zero>
    using widening = emit<double_width, into<Name, joined<Name, ".high">>,
                          lit<routine_symbol<double_name>>, A, AboveA, B, AboveB>;
};

// clang-format off
template <class By, class... Factors> using wide_product   = typename By::template widening<"p", Factors...>;
template <class By, class A, class B> using narrow_product = typename By::template product<"p", A, B>;

template <class X, class By = by_library<X>, class A = rs1<X>, class B = rs2<X>, class Upper = as<X, temp<"p.high">>>
using library_multiplication = group<library_call<multiply_routine<X>, lacks<M>>, typename By::double_width,
    lowered<op::umul_high<A, B>, lacks<M>, wide_product<By, A, B>, Upper>,
    lowered<op::smul_high<A, B>, lacks<M>, wide_product<By, A, B, sign_of<X, A>, sign_of<X, B>>, Upper>,
    on_rv32<X, by_calling<multiply_routine<wide<X>>, lacks<M>>>,
    on_rv64<X, lowered<op::mul<rs1<narrow<X>>, rs2<narrow<X>>>, lacks<M>,
                       narrow_product<By, rs1<narrow<X>>, rs2<narrow<X>>>, yield<GPR32<X>, temp<"p">>>>>;

template <class X, class By, class N = narrow<X>, class Upper = as<N, emit<SRAI<X>, temp<"p">, lit<32>>>>
using narrow_upper_products = rules<
    lowered<op::smul_high<full1<N>, full2<N>>, typename By::applies, narrow_product<By, full1<N>, full2<N>>, Upper>,
    lowered<op::umul_high<rs1<N>, rs2<N>>, typename By::applies,
            narrow_product<By, zero_extended_word<X, rs1<N>>, zero_extended_word<X, rs2<N>>>, Upper>>;

/// Adds two named words, and names the carry out of the sum.
template <class X, fixed_string Sum, fixed_string A, fixed_string B>
using carrying = group<let<Sum, ADD<X>, temp<A>, temp<B>>, let<joined<Sum, ".carry">, SLTU<X>, temp<Sum>, temp<A>>>;
template <class X, fixed_string Sum, fixed_string A, fixed_string B>
using adding = let<Sum, ADD<X>, temp<A>, temp<B>>;

/// Long multiplication in base 2^32, as far as the two upper digits. Nothing reads the lowest, "ll".
template <class X, class By>
using upper_digits = group<waive<"ineffective-attribute">,
    typename By::template widening<"ll", low1<X>, low2<X>>,  typename By::template widening<"lh", low1<X>, high2<X>>,
    typename By::template widening<"hl", high1<X>, low2<X>>, typename By::template widening<"hh", high1<X>, high2<X>>,
    carrying<X, "a", "ll.high", "lh">,    carrying<X, "b", "a", "hl">,
    adding<X, "c", "lh.high", "a.carry">, adding<X, "d", "hl.high", "b.carry">,
    carrying<X, "e", "c", "d">,           carrying<X, "third", "e", "hh">,
    adding<X, "f", "hh.high", "e.carry">, adding<X, "fourth", "f", "third.carry">>;

/// An unsigned product takes a negative factor as 2^64 too large, so the other factor is subtracted.
template <class X, fixed_string Name, class Low, class High, class Factor, class Other,
          class Sign = temp<joined<Name, ".sign">>, class Part = temp<joined<Name, ".part">>>
using less_if_negative = group<let<joined<Name, ".sign">, SRAI<X>, high<Factor>, top_bit<X>>,
    let<joined<Name, ".part">, AND<X>, Sign, low<Other>>, let<Name, SUB<X>, Low, Part>,
    let<joined<Name, ".high">, SUB<X>, emit<SUB<X>, High, emit<AND<X>, Sign, high<Other>>>, carry<X, Low, Part>>>;

/// The two upper digits of a signed product are "h" and "h.high".
template <class X, class By, class A = rs1<wide<X>>, class B = rs2<wide<X>>>
using signed_upper_digits = group<upper_digits<X, By>, less_if_negative<X, "g", temp<"third">, temp<"fourth">, A, B>,
                                  less_if_negative<X, "h", temp<"g">, temp<"g.high">, B, A>>;

template <class X, class By, class P = wide<X>, class A = rs1<P>, class B = rs2<P>>
using pair_upper_products = rules<
    lowered<op::umul_high<A, B>, typename By::applies, upper_digits<X, By>, as<P, temp<"third">, temp<"fourth">>>,
    lowered<op::smul_high<A, B>, typename By::applies, signed_upper_digits<X, By>, as<P, temp<"h">, temp<"h.high">>>>;

template <class X, template <class...> class Extend, template <class> class Upper, class A = rs1<X>, class B = rs2<X>>
using widening_product =
    paired<X, op::mul<Extend<i64, A>, Extend<i64, B>>, emit<MUL<X>, A, B>, emit<Upper<X>, A, B>, needs<M>>;

template <class X, class A = rs1<wide<X>>, class B = rs2<wide<X>>, class Carried = emit<MULHU<X>, low<A>, low<B>>>
using pair_products = rules<widening_product<X, op::zext, MULHU>, widening_product<X, op::sext, MULH>,
    paired<X, op::mul<A, B>, emit<MUL<X>, low<A>, low<B>>, temp<"high">, needs<M>,
           let<"high", ADD<X>, emit<ADD<X>, Carried, emit<MUL<X>, low<A>, high<B>>>, emit<MUL<X>, high<A>, low<B>>>>>;
// clang-format on

template <class X, class By>
using upper_products =
    group<on_rv64<X, narrow_upper_products<X, By>>, on_rv32<X, pair_upper_products<X, By>>>;

template <class X>
using multiplication =
    group<with<X, M, at_each_width<X, MUL>, MULH<X>, MULHU<X>, upper_products<X, by_m<X>>,
               on_rv32<X, pair_products<X>>>,
          without<X, M, library_multiplication<X>, upper_products<X, by_library<X>>>>;

} // namespace ctisel::inline v1::riscv
