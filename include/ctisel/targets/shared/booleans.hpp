// The rules for `i1` on a machine with flags. They move truth values between the flags, registers
// and memory. In a register a truth value is 0 or 1, and in memory it is the lowest bit of a byte.
#pragma once

#include <ctisel/targets/shared/words.hpp>

namespace ctisel::inline v1::shared {

// clang-format off
/// `Steps` says what the machine emits for each job. docs/targets.md lists its members.
template <class Steps, class Class = typename Steps::holder, class P = truth<Class>, class Q = other_truth<Class>>
struct truth_rules {
    template <class Source, class Step> using gives = rule<Source, yield<Class, Step>>;
    template <class Value> using lowest_bit = typename Steps::template lowest_bit<Value>;

    struct from_flags    : gives<typename Steps::flags,                   typename Steps::set> {};
    struct from_constant : gives<imm<"k", i1>,                            typename Steps::constant> {};
    struct negate        : gives<op::bit_not<P>,                          typename Steps::negate> {};
    struct select        : gives<op::select<typename Steps::flags, P, Q>, typename Steps::select> {};
    struct load          : gives<op::load<i1, typename Steps::place>,     lowest_bit<typename Steps::load>> {};
    struct store         : rule<op::store<typename Steps::place, P>,      typename Steps::store> {};
    struct test_true     : rule<P,              typename Steps::test, emit<typename Steps::unequal>> {};
    struct test_false    : rule<op::bit_not<P>, typename Steps::test, emit<typename Steps::equal>> {};

    template <class Row> struct combine : gives<result_of<Row, P, Q>, typename Steps::template combine<Row>> {};
    template <class W> struct extend    : rule<op::zext<type_of<W>, P>, widened<W, P>> {};

    template <class W, class Integer = in<"a", typename W::read>>
    struct truncate : gives<op::trunc<i1, Integer>, lowest_bit<Integer>> {};

    /// `Loose` is a class that holds an `i1` with anything above it.
    template <class Loose, class Bit = in<"a", Loose>> struct clear_upper_bits : gives<Bit, lowest_bit<Bit>> {};

    template <template <class...> class Predicate, class Code>
    using compare = tested<Predicate<P, Q>, typename Steps::compare, Code>;

    /// It takes the rows of the three bitwise operations, and then each size of integer.
    template <class And, class Or, class Xor, class... W>
    using all = rules<from_flags, test_true, from_constant, negate, test_false, select, load, store,
        family<combine, And, Or, Xor>, compare<op::eq, typename Steps::equal>, compare<op::ne, typename Steps::unequal>,
        truncate<W>..., extend<W>...>;
};
// clang-format on

} // namespace ctisel::inline v1::shared
