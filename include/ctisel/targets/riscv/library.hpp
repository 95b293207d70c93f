// A call of a library routine is an instruction with fixed registers, and a meaning like any other.
#pragma once

#include <boost/mp11/list.hpp>
#include <ctisel/targets/riscv/control.hpp>
#include <ctisel/targets/riscv/routines.hpp>

namespace ctisel::inline v1::riscv {

template <class... Members>
using list_of = boost::mp11::mp_list<Members...>;
template <template <class...> class Word, class... Lists>
using spread = boost::mp11::mp_rename<boost::mp11::mp_append<Lists...>, Word>;

/// It says how a value of one kind is passed as the argument at a position, or as the result.
template <class W, unsigned Position = 0, bool = is_pair<W>>
struct passed {
    static constexpr auto place = [] {
        if constexpr (kind<W>::is_in_fpr) {
            return joined<"fa", decimal<Position>>;
        } else {
            return joined<"a", decimal<Position>>;
        }
    }();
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
    static constexpr bool is_float = std::is_same_v<type_of<W>, f64>;
    using lower = typename passed<X, 2 * Position>::value;
    using upper = typename passed<X, 2 * Position + 1>::value;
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

/// A result is called `Name`, and the upper half of a pair `Name.high`.
template <class W, fixed_string Name>
using result_names = std::conditional_t<is_pair<W>, into<Name, joined<Name, ".high">>, into<Name>>;
template <class W, fixed_string Name, class High = temp<joined<Name, ".high">>>
using held_in = std::conditional_t<is_pair<W>, list_of<class_of<W>, temp<Name>, High>,
                                   list_of<class_of<W>, temp<Name>>>;

template <class X, fixed_string Name, class Operands, class Meaning>
using routine_call =
    instruction<pseudo, name<"CALL", Name>, assembly<"call ", Name>, Operands, Meaning, is_call,
                no_effects, bytes<8>, cycles<40>, encoding<call_bytes<X, global<X>>>>;

/// The call instruction of a routine that takes an argument of the kind `From` at each `Position`.
template <fixed_string Name, template <class...> class Operation, class To, class From,
          unsigned... Position>
struct ROUTINE
    : routine_call<isa_of<To>, Name,
                   spread<operands, typename passed<To>::outputs, list_of<global<isa_of<To>>>,
                          typename passed<From, Position>::inputs...>,
                   typename passed<To>::template returns<
                       Operation<type_of<To>, argument_value<From, Position>...>>> {};

template <fixed_string Name, template <class...> class Operation, class To, class From = To,
          unsigned Count = 2>
struct routine {
    using result = To;
    using callee = std::conditional_t<Count == 2, ROUTINE<Name, Operation, To, From, 0, 1>,
                                      ROUTINE<Name, Operation, To, From, 0>>;
    using source = std::conditional_t<Count == 2, Operation<type_of<To>, full1<From>, full2<From>>,
                                      Operation<type_of<To>, full1<From>>>;

    template <fixed_string Result, class A = full1<From>, class B = full2<From>>
    using call = spread<emit, list_of<callee, result_names<To, Result>, lit<routine_symbol<Name>>>,
                        parts_of_value<From, A>,
                        std::conditional_t<Count == 2, parts_of_value<From, B>, list_of<>>>;
};

template <class Routine, class... Attributes>
struct by_calling
    : rule<typename Routine::source, typename Routine::template call<"result">,
           spread<yield, held_in<typename Routine::result, "result">>, Attributes...> {};

/// The instruction, and the rule that selects it for its operation.
template <class Routine, class... Attributes>
using library_call = group<typename Routine::callee, by_calling<Routine, Attributes...>>;

/// libgcc's names tell the width of an operand by these letters.
template <class W>
inline constexpr fixed_string<3> int_mode = bits_of<W> == 32 ? "si" : "di";
template <class W>
inline constexpr fixed_string<3> float_mode = bits_of<W> == 32 ? "sf" : "df";

} // namespace ctisel::inline v1::riscv
