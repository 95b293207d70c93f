// A call of a library routine is an instruction with fixed registers, and a meaning like any other.
#pragma once

#include <ctisel/targets/riscv/control.hpp>
#include <ctisel/targets/riscv/routines.hpp>

namespace ctisel::inline v1::riscv {

using shared::list_of, shared::spread;

/// It says how a value of one kind is passed from a register on, or as the result.
template <class W, unsigned Position = 0, bool = is_pair<W>>
struct passed {
    static constexpr unsigned next = Position + 1;
    static constexpr auto place = joined<kind<W>::argument_prefix, decimal<Position>>;
    using value = in<place, class_of<W>, fixed<place>>;
    using inputs = list_of<value>;

    using output = out<"rd", class_of<W>, fixed<place>>;
    using outputs = list_of<output>;
    template <class Value>
    using returns = meaning<set<output, Value>>;
};

template <class W, unsigned Position>
struct passed<W, Position, true> {
    using X = isa_of<W>;
    static constexpr unsigned next = Position + 2;
    static constexpr bool is_float = std::is_same_v<type_of<W>, f64>;
    using lower = typename passed<X, Position>::value;
    using upper = typename passed<X, Position + 1>::value;
    using bits = from_halves<lower, upper>;
    using value = std::conditional_t<is_float, op::bitcast<f64, bits>, bits>;
    using inputs = list_of<lower, upper>;

    using low_output = out<"low", GPR<X>, fixed<"a0">>;
    using high_output = out<"high", GPR<X>, fixed<"a1">>;
    using outputs = list_of<low_output, high_output>;
    template <class Value>
    using returns = sets_halves<low_output, high_output,
                                std::conditional_t<is_float, op::bitcast<i64, Value>, Value>>;
};

template <class W, unsigned Position>
using argument_value = typename passed<W, Position>::value;

template <class W, class Operand>
using parts_of_value =
    std::conditional_t<is_pair<W>, list_of<low<Operand>, high<Operand>>, list_of<Operand>>;

template <class X, fixed_string Name, class Operands, class Meaning>
using routine_call =
    instruction<pseudo, name<"CALL", Name>, assembly<"call ", Name>, Operands, Meaning, is_call,
                no_effects, bytes<8>, cycles<40>, encoding<call_bytes<X, global<X>>>>;

// clang-format off
template <class X, class Routine, class From = kind_holding<X, typename Routine::operand>,
          class To = passed<kind_holding<X, typename Routine::result>>, class A = passed<From>,
          class B = passed<From, A::next>>
struct ROUTINE : routine_call<X, Routine::name,
    spread<operands, typename To::outputs, list_of<global<X>>, typename A::inputs,
           std::conditional_t<Routine::is_binary, typename B::inputs, list_of<>>>,
    typename To::template returns<typename Routine::template meaning<typename A::value, typename B::value>>> {};

template <class X, class Routine, class... Registers>
using call = emit<ROUTINE<X, Routine>, lit<routine_symbol<Routine::name>>, Registers...>;

template <class To, class From, class Applies, class Expansion, class X = isa_of<To>,
          class Routine = routine_of<Expansion, type_of<To>, type_of<From>>>
using library_call = group<ROUTINE<X, Routine>,
    adopts<Expansion, types<type_of<To>>, takes<type_of<From>>, Applies, call<X, Routine>>>;

/// The instructions for some of the library's calls, and their rules.
template <class To, class From, class Applies, class... Expansions>
using library_calls = group<library_call<To, From, Applies, Expansions>...>;
// clang-format on

} // namespace ctisel::inline v1::riscv
