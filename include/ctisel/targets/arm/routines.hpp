// The routines of Arm's run-time ABI. They take and give every value in core registers, whatever
// the program's own calls do. So each is an instruction with fixed registers, and has a meaning.
#pragma once

#include <array>
#include <ctisel/targets/arm/pairs.hpp>
#include <ctisel/targets/shared/routine_symbol.hpp>
#include <string_view>

namespace ctisel::inline v1::arm {

// clang-format off
inline constexpr auto routine_names = std::to_array<std::string_view>({
    "__aeabi_idivmod", "__aeabi_uidivmod", "__aeabi_ldivmod", "__aeabi_uldivmod", "__aeabi_lmul",
    "__aeabi_fadd", "__aeabi_fsub", "__aeabi_fmul", "__aeabi_fdiv", "__aeabi_fcmpeq", "__aeabi_fcmplt",
    "__aeabi_fcmple", "__aeabi_fcmpun", "__aeabi_dadd", "__aeabi_dsub", "__aeabi_dmul", "__aeabi_ddiv",
    "__aeabi_dcmpeq", "__aeabi_dcmplt", "__aeabi_dcmple", "__aeabi_dcmpun",
    "__aeabi_i2f", "__aeabi_ui2f", "__aeabi_f2iz", "__aeabi_f2uiz", "__aeabi_l2f", "__aeabi_ul2f", "__aeabi_f2lz",
    "__aeabi_f2ulz", "__aeabi_i2d", "__aeabi_ui2d", "__aeabi_d2iz", "__aeabi_d2uiz", "__aeabi_l2d", "__aeabi_ul2d",
    "__aeabi_d2lz", "__aeabi_d2ulz", "__aeabi_f2d", "__aeabi_d2f",
    "__sync_lock_test_and_set_4", "__sync_val_compare_and_swap_4", "__sync_fetch_and_add_4", "__sync_fetch_and_sub_4",
    "__sync_fetch_and_and_4", "__sync_fetch_and_or_4", "__sync_fetch_and_xor_4",
    "__sync_lock_test_and_set_8", "__sync_val_compare_and_swap_8", "__sync_fetch_and_add_8", "__sync_fetch_and_sub_8",
    "__sync_fetch_and_and_8", "__sync_fetch_and_or_8", "__sync_fetch_and_xor_8"});

template <fixed_string Name>
inline constexpr std::uint32_t routine_symbol = shared::symbol_among(routine_names, Name.chars);

using shared::list_of, shared::spread;

template <class X, class Type>
using core_class = boost::mp11::mp_at<list_of<BOOL<X>, WORD<X>, PAIR<X>, SOFT<X>, SOFT_PAIR<X>>,
    boost::mp11::mp_find<list_of<i1, i32, i64, f32, f64>, Type>>;

template <class Type> inline constexpr bool takes_pair = std::is_same_v<Type, i64> || std::is_same_v<Type, f64>;
template <unsigned N> inline constexpr auto core = joined<"r", decimal<N>>;

/// How a value of a type goes to a routine, or comes back, from the register `N` on.
template <class X, class Type, unsigned N, bool = takes_pair<Type>>
struct passed {
    using holder = core_class<X, Type>;
    using value = in<core<N>, holder, fixed<core<N>>>;
    using inputs = list_of<value>;
    using output = out<joined<"result", decimal<N>>, holder, fixed<core<N>>>;
    using outputs = list_of<output>;
    using results = list_of<holder, temp<core<N>>>;
    template <class Value> using returns = meaning<set<output, Value>>;
    template <class Operand> using parts = list_of<Operand>;
};

template <class X, class Type, unsigned N>
struct passed<X, Type, N, true> {
    using lower = passed<X, i32, N>;
    using upper = passed<X, i32, N + 1>;
    template <class To, class Value>
    using retyped = std::conditional_t<std::is_same_v<Type, f64>, op::bitcast<To, Value>, Value>;
    using value = retyped<f64, expand::from_halves<i64, typename lower::value, typename upper::value>>;
    using inputs = list_of<typename lower::value, typename upper::value>;
    using outputs = list_of<typename lower::output, typename upper::output>;
    using results = list_of<core_class<X, Type>, temp<core<N>>, temp<core<N + 1>>>;
    template <class Value>
    using returns = meaning<set<typename lower::output, op::trunc<i32, retyped<i64, Value>>>,
                            set<typename upper::output, expand::upper_half<i32, retyped<i64, Value>>>>;
    template <class Operand> using parts = list_of<low<Operand>, high<Operand>>;
};

template <class Outputs, class Inputs>
using calls_with = group<pseudo, is_call, spread<operands, Outputs, list_of<global>, Inputs>, cycles<40>,
    clobbers<NF, ZF, CF, VF, lr>>;

template <fixed_string Name, class Outputs, class Inputs, class... Meanings>
struct ROUTINE : instruction<name<"CALL", Name>, calls_with<Outputs, Inputs>, Meanings..., assembly<"bl ", Name>,
    encoding<call_word>> {};

template <unsigned Count>
using into_core = std::conditional_t<Count == 1, into<"r0">,
    std::conditional_t<Count == 2, into<"r0", "r1">, into<"r0", "r1", "r2", "r3">>>;

/// Its cost allows for the moves around the call.
template <class Call, fixed_string Name, class Source, class Outputs, class Arguments, class Results>
using calling_rule = lowered<Source, bytes<12>,
    spread<emit, list_of<Call, into_core<boost::mp11::mp_size<Outputs>::value>, lit<routine_symbol<Name>>>, Arguments>,
    spread<yield, Results>>;

/// An instruction that calls a routine, and the rule that uses it for `Source`.
template <class Call, fixed_string Name, class Source, class Outputs, class Arguments, class Results>
using calls_for = group<Call, calling_rule<Call, Name, Source, Outputs, Arguments, Results>>;

template <fixed_string Stem, class Source, class Outputs, class Inputs, class Arguments, class Results,
    class... Meanings>
using by_routine = calls_for<ROUTINE<joined<"__aeabi_", Stem>, Outputs, Inputs, no_effects, Meanings...>,
    joined<"__aeabi_", Stem>, Source, Outputs, Arguments, Results>;

template <class X, fixed_string Stem, template <class...> class Operation, class To, class From,
          class A = passed<X, From, 0>, class R = passed<X, To, 0>, class Operand = in<"a", core_class<X, From>>>
using unary_routine = by_routine<Stem, Operation<To, Operand>, typename R::outputs, typename A::inputs,
    typename A::template parts<Operand>, typename R::results,
    typename R::template returns<Operation<To, typename A::value>>>;

template <class X, class Type>
struct two_operands {
    using first = passed<X, Type, 0>;
    using second = passed<X, Type, takes_pair<Type> ? 2 : 1>;
    using a = in<"a", core_class<X, Type>>;
    using b = in<"b", core_class<X, Type>>;

    template <class Result, template <class...> class Operation>
    using gives = typename Result::template returns<Operation<typename first::value, typename second::value>>;

    using inputs    = boost::mp11::mp_append<typename first::inputs, typename second::inputs>;
    using arguments = boost::mp11::mp_append<typename first::template parts<a>, typename second::template parts<b>>;

    template <fixed_string Stem, template <class...> class Operation, class To = Type, class R = passed<X, To, 0>>
    using routine = by_routine<Stem, Operation<a, b>, typename R::outputs, inputs, arguments, typename R::results,
        gives<R, Operation>>;

    /// The quotient and the remainder come back where the operands were.
    template <fixed_string Name, template <class...> class Both, template <class...> class Quotient,
              template <class...> class Remainder,
              class Outputs = boost::mp11::mp_append<typename first::outputs, typename second::outputs>,
              class Call = ROUTINE<Name, Outputs, inputs, no_effects, gives<first, Quotient>, gives<second, Remainder>>>
    using division = group<
        calls_for<Call, Name, Both<a, b>, Outputs, arguments,
            boost::mp11::mp_append<typename first::results, typename second::results>>,
        calling_rule<Call, Name, Quotient<a, b>, typename first::outputs, arguments, typename first::results>,
        calling_rule<Call, Name, Remainder<a, b>, Outputs, arguments, typename second::results>>;
};

template <class X, class Type, fixed_string Signed, fixed_string Unsigned, class On = two_operands<X, Type>>
using divisions = group<typename On::template division<joined<"__aeabi_", Signed>, op::sdivrem, op::sdiv, op::srem>,
                        typename On::template division<joined<"__aeabi_", Unsigned>, op::udivrem, op::udiv, op::urem>>;

template <class X, class Float, fixed_string F, class Integer, fixed_string N>
using conversions = group<
    unary_routine<X, joined<N, "2", F>, op::sint_to_float, Float, Integer>,
    unary_routine<X, joined<F, "2", N, "z">, op::float_to_sint, Integer, Float>,
    unary_routine<X, joined<"u", N, "2", F>, op::uint_to_float, Float, Integer>,
    unary_routine<X, joined<F, "2u", N, "z">, op::float_to_uint, Integer, Float>>;

template <class X, class Float, fixed_string F, class On = two_operands<X, Float>>
using float_routines = group<conversions<X, Float, F, i32, "i">,
    typename On::template routine<joined<F, "add">, op::fadd>,
    typename On::template routine<joined<F, "sub">, op::fsub>,
    typename On::template routine<joined<F, "mul">, op::fmul>,
    typename On::template routine<joined<F, "div">, op::fdiv>,
    typename On::template routine<joined<F, "cmpeq">, op::feq, i1>,
    typename On::template routine<joined<F, "cmplt">, op::flt, i1>,
    typename On::template routine<joined<F, "cmple">, op::fle, i1>,
    typename On::template routine<joined<F, "cmpun">, op::funordered, i1>>;

template <class X>
using routines = group<divisions<X, i64, "ldivmod", "uldivmod">, conversions<X, f32, "f", i64, "l">,
    conversions<X, f64, "d", i64, "l">, without<X, thumb2, divisions<X, i32, "idivmod", "uidivmod">,
        typename two_operands<X, i64>::template routine<"lmul", op::mul>>,
    without<X, single_precision, float_routines<X, f32, "f">>,
    without<X, double_precision, float_routines<X, f64, "d">,
        unary_routine<X, "f2d", op::fpromote, f64, f32>, unary_routine<X, "d2f", op::fdemote, f32, f64>>>;
// clang-format on

} // namespace ctisel::inline v1::arm
