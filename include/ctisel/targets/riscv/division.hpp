// Division, by the M extension or by the library. Neither traps by itself.
#pragma once

#include <ctisel/targets/riscv/multiplication.hpp>

namespace ctisel::inline v1::riscv {

// clang-format off
template <class W> struct DIV  : m_instruction<W, "div",  0b100, op::sdiv, bits_of<W> + 2> {};
template <class W> struct DIVU : m_instruction<W, "divu", 0b101, op::udiv, bits_of<W> + 2> {};
template <class W> struct REM  : m_instruction<W, "rem",  0b110, op::srem, bits_of<W> + 2> {};
template <class W> struct REMU : m_instruction<W, "remu", 0b111, op::urem, bits_of<W> + 2> {};

template <class W, fixed_string Stem, template <class...> class Operation>
using division_routine = routine<joined<"__", Stem, int_mode<W>, "3">, Operation, W>;

template <class W, class X = isa_of<W>, class B = full2<W>>
using check_divisor = emit<TRAP_IF_ZERO<X>, std::conditional_t<is_pair<W>, emit<OR<X>, low<B>, high<B>>, B>>;

/// The result is zero exactly when the minimum is divided by -1.
template <class W, class X = isa_of<W>, class A = full1<W>, class B = full2<W>, class Least = li<X, lit<INT32_MIN>>,
          class Least64 = emit<SLLI<X>, li<X, lit<-1>>, lit<63>>>
using overflow_distance = std::conditional_t<is_pair<W>,
    emit<OR<X>, emit<OR<X>, low<A>, emit<XOR<X>, high<A>, Least>>, inverted<X, emit<AND<X>, low<B>, high<B>>>>,
    emit<OR<X>, emit<XOR<X>, A, std::conditional_t<bits_of<W> == 32, Least, Least64>>, inverted<X, B>>>;

template <class W> using check_signed = group<check_divisor<W>, emit<TRAP_IF_ZERO<isa_of<W>>, overflow_distance<W>>>;
// clang-format on

/// The other divisions are built on the four plain ones, which name their results "q" and "r".
template <class W, class Applies, class Div, class Divu, class Rem, class Remu, class A = full1<W>,
          class B = full2<W>, class Q = spread<yield, held_in<W, "q">>,
          class R = spread<yield, held_in<W, "r">>,
          class Both = spread<yield, held_in<W, "q">, held_in<W, "r">>>
using further_divisions =
    rules<lowered<op::sdivrem<A, B>, Applies, Div, Rem, Both>,
          lowered<op::udivrem<A, B>, Applies, Divu, Remu, Both>,
          lowered<op::trapping_sdiv<A, B>, Applies, check_signed<W>, Div, Q>,
          lowered<op::trapping_srem<A, B>, Applies, check_signed<W>, Rem, R>,
          lowered<op::trapping_udiv<A, B>, Applies, check_divisor<W>, Divu, Q>,
          lowered<op::trapping_urem<A, B>, Applies, check_divisor<W>, Remu, R>>;

template <class W, class A = full1<W>, class B = full2<W>>
using m_division =
    group<DIV<W>, DIVU<W>, REM<W>, REMU<W>,
          further_divisions<W, needs<M>, let<"q", DIV<W>, A, B>, let<"q", DIVU<W>, A, B>,
                            let<"r", REM<W>, A, B>, let<"r", REMU<W>, A, B>>>;

template <class W, class Applies, class Div = division_routine<W, "div", op::sdiv>,
          class Divu = division_routine<W, "udiv", op::udiv>,
          class Rem = division_routine<W, "mod", op::srem>,
          class Remu = division_routine<W, "umod", op::urem>>
using library_division =
    group<library_call<Div, Applies>, library_call<Divu, Applies>, library_call<Rem, Applies>,
          library_call<Remu, Applies>,
          further_divisions<W, Applies, typename Div::template call<"q">,
                            typename Divu::template call<"q">, typename Rem::template call<"r">,
                            typename Remu::template call<"r">>>;

template <class X>
using division = group<
    with<X, M, m_division<X>, on_rv64<X, m_division<narrow<X>>>>,
    without<X, M, library_division<X, lacks<M>>, on_rv64<X, library_division<narrow<X>, lacks<M>>>>,
    on_rv32<X, library_division<wide<X>, group<>>>>;

} // namespace ctisel::inline v1::riscv
