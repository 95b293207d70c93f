// Division, by the M extension or by the library. Neither traps by itself.
#pragma once

#include <ctisel/targets/riscv/multiplication.hpp>

namespace ctisel::inline v1::riscv {

// clang-format off
template <class W> struct DIV  : m_instruction<W, "div",  0b100, op::sdiv, bits_of<W> + 2> {};
template <class W> struct DIVU : m_instruction<W, "divu", 0b101, op::udiv, bits_of<W> + 2> {};
template <class W> struct REM  : m_instruction<W, "rem",  0b110, op::srem, bits_of<W> + 2> {};
template <class W> struct REMU : m_instruction<W, "remu", 0b111, op::urem, bits_of<W> + 2> {};

template <class W, class Applies>
using further_divisions = adopts<Applies, types<type_of<W>>, library::sdivrem_by_both, library::udivrem_by_both,
    library::trapping_udiv_by_test, library::trapping_urem_by_test, std::conditional_t<is_pair<W>,
        group<library::trapping_sdiv_by_halves, library::trapping_srem_by_halves>,
        group<library::trapping_sdiv_by_test, library::trapping_srem_by_test,
              lowered<expand::trap_unless<op::ne<full1<W>, lit<0>>>, emit<TRAP_IF_ZERO<isa_of<W>>, full1<W>>>>>>;

template <class W> using m_division = group<DIV<W>, DIVU<W>, REM<W>, REMU<W>, further_divisions<W, needs<M>>>;

template <class W, class Applies = std::conditional_t<is_pair<W>, group<>, lacks<M>>>
using library_division = group<further_divisions<W, Applies>, library_calls<W, W, Applies,
    library::sdiv_by_call, library::udiv_by_call, library::srem_by_call, library::urem_by_call>>;
// clang-format on

} // namespace ctisel::inline v1::riscv
