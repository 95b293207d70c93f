// Sequentially consistent atomics. A loop of exclusive accesses is one instruction, since a spill
// inside it could clear the monitor every time. Where there is no such loop, a routine is called.
#pragma once

#include <ctisel/targets/arm/routines.hpp>

namespace ctisel::inline v1::arm {

// clang-format off
using barrier = halfwords<binary<"1111001110111111">, binary<"1000111101011111">>;

template <fixed_string Text, unsigned Bytes, class Statement, class... Parts>
using fenced = group<pseudo, assembly<"dmb sy\n", Text, "\ndmb sy">, bytes<8 + Bytes>, cycles<10>, pattern<Statement>,
    encoding<barrier, Parts..., barrier>>;

struct DMB : wide<"dmb sy", pattern<op::fence<>>, barrier, cycles<4>> {};

struct ATOMIC_LOAD : instruction<fenced<"ldr $rd, [$rn]", 2, set<ld, op::atomic_load<i32, ln>>,
    halfword<binary<"0110100000">, ln, ld>>> {};
struct ATOMIC_STORE : instruction<fenced<"str $rt, [$rn]", 2, op::atomic_store<ln, lt>,
    halfword<binary<"0110000000">, ln, lt>>> {};

using old_value = out<"rd", GPR, early_clobber>;
using new_value = out<"new", GPR, early_clobber>;
using status    = out<"status", GPR, early_clobber>;

/// It stores `Stored`, after the instructions `Between`, which have so many bytes.
template <fixed_string Text, class Value, class Stored, unsigned Bytes, class... Between>
using exclusive_loop = group<clobbers_flags,
    fenced<joined<"1: ldrex $rd, [$rn]\n", Text, ", [$rn]\ncmp.w $status, #0\nbne 1b\n2:">, 14 + Bytes,
        set<old_value, Value>, halfwords<binary<"111010000101">, rn, old_value, binary<"111100000000">>, Between...,
        halfwords<binary<"111010000100">, rn, Stored, status, binary<"00000000">>,
        with_imm12<"011011", status, none, lit<0>>, short_branch<lit<1>, lit<-16 - int{Bytes}>>>>;

struct ATOMIC_SWAP : instruction<operands<old_value, status, rn, rm>,
    exclusive_loop<"strex $status, $rm", op::atomic_exchange<rn, rm>, rm, 0>> {};

struct ATOMIC_CAS : instruction<operands<old_value, status, rn, rm, rt>,
    exclusive_loop<"cmp.w $rd, $rm\nbne 2f\nstrex $status, $rt", op::atomic_compare_exchange<rn, rm, rt>, rt, 6,
                   with_register<CMP::code, old_value, none>, short_branch<lit<1>, lit<8>>>> {};

template <class Row, template <class...> class Operation>
struct ATOMIC : instruction<name<"ATOMIC_", Row::title>, operands<old_value, new_value, status, rn, rm>,
    exclusive_loop<joined<Row::mnemonic, " $new, $rd, $rm\nstrex $status, $new">, Operation<rn, rm>, new_value, 4,
                   with_register<Row::code, old_value, new_value>>> {};

/// GCC's `__sync` routines take an address, and give the old value. Their names end in its size.
template <fixed_string Stem, class Type>
inline constexpr auto sync_routine = joined<"__sync_", Stem, "_", decimal<takes_pair<Type> ? 8 : 4>>;

template <class X, class Type, unsigned First = takes_pair<Type> ? 2 : 1>
struct synchronised {
    using place = typename passed<X, i32, 0>::value;
    using old = passed<X, Type, 0>;
    using given = passed<X, Type, First>;
    using a = in<"a", core_class<X, Type>>;
    using b = in<"b", core_class<X, Type>>;
    template <class... More> using inputs = boost::mp11::mp_append<list_of<place>, typename given::inputs, More...>;
    template <class... More>
    using arguments = boost::mp11::mp_append<list_of<wn<X>>, typename given::template parts<a>, More...>;

    template <fixed_string Stem, template <class...> class Operation>
    using update = calls_for<
        ROUTINE<sync_routine<Stem, Type>, typename old::outputs, inputs<>,
            typename old::template returns<Operation<place, typename given::value>>>,
        sync_routine<Stem, Type>, Operation<wn<X>, a>, typename old::outputs, arguments<>, typename old::results>;

    /// The routine for an `i64` takes its last argument on the stack. The instruction pushes it from r1, which the
    /// call leaves free, and from any other register by way of lr.
    static constexpr auto swap_if = sync_routine<"val_compare_and_swap", Type>;
    using last_low = typename passed<X, i32, takes_pair<Type> ? 1 : 2>::value;
    using last_high = in<"high", WORD<X>>;
    using last = std::conditional_t<takes_pair<Type>, expand::from_halves<i64, last_low, last_high>, last_low>;
    using last_inputs = std::conditional_t<takes_pair<Type>, list_of<last_low, last_high>, list_of<last_low>>;
    using call_with_last = std::conditional_t<takes_pair<Type>,
        group<assembly<"mov lr, $high\npush {r1, lr}\nbl ", swap_if, "\nadd sp, #8">, bytes<10>,
              encoding<special_data<"10", last_high, lit<14>>, halfword<binary<"1011010100000010">>,
                       long_jump<distance<25, 4, global>, "1">, halfword<binary<"1011000000000010">>>>,
        group<assembly<"bl ", swap_if>, encoding<call_word>>>;

    struct compare_and_swap : instruction<name<"CALL", swap_if>, calls_with<typename old::outputs, inputs<last_inputs>>,
        typename old::template returns<op::atomic_compare_exchange<place, typename given::value, last>>,
        call_with_last> {};

    using all = group<update<"lock_test_and_set", op::atomic_exchange>, update<"fetch_and_add", op::atomic_add>,
        update<"fetch_and_sub", op::atomic_sub>, update<"fetch_and_and", op::atomic_and>,
        update<"fetch_and_or", op::atomic_or>, update<"fetch_and_xor", op::atomic_xor>,
        calls_for<compare_and_swap, swap_if, op::atomic_compare_exchange<wn<X>, a, b>, typename old::outputs,
                  arguments<typename given::template parts<b>>, typename old::results>>;
};

template <class X>
using atomics = group<DMB, ATOMIC_LOAD, ATOMIC_STORE, typename synchronised<X, i64>::all,
    without<X, thumb2, typename synchronised<X, i32>::all>,
    with<X, thumb2, ATOMIC_SWAP, ATOMIC_CAS, ATOMIC<ADD, op::atomic_add>, ATOMIC<SUB, op::atomic_sub>,
         ATOMIC<AND, op::atomic_and>, ATOMIC<ORR, op::atomic_or>, ATOMIC<EOR, op::atomic_xor>>>;
// clang-format on

} // namespace ctisel::inline v1::arm
