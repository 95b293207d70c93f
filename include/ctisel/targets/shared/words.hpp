// Operand sizes, rows of an opcode table, and the operands that most machines have. They are not in
// `dsl`, where a using-directive would make a user's own `type_of` ambiguous.
#pragma once

#include <boost/mp11/list.hpp>
#include <cstdint>
#include <ctisel/dsl.hpp>

namespace ctisel::inline v1::shared {

using namespace dsl;

/// The parameter `W` of a family of instructions, which read one class and write another.
template <unsigned Bits, class Type, class Read, class Written = Read>
struct operand_size {
    using type = Type;
    using read = Read;
    using written = Written;
    static constexpr unsigned bits = Bits;
    static constexpr auto suffix = decimal<Bits>;
};

/// One of several instructions that have the same format, and differ in what they compute.
template <fixed_string Name, fixed_string Mnemonic, template <class...> class Operation>
struct row {
    static constexpr auto title = Name;
    static constexpr auto mnemonic = Mnemonic;
    template <class... Operands>
    using result = Operation<Operands...>;
};

/// A rule that is one row of a table, and so needs no name of its own.
template <class Source, class... Result>
struct lowered : rule<Source, Result...> {};

/// `spread<emit, list_of<A>, list_of<B, C>>` is `emit<A, B, C>`.
template <class... Members>
using list_of = boost::mp11::mp_list<Members...>;
template <template <class...> class Word, class... Lists>
using spread = boost::mp11::mp_rename<boost::mp11::mp_append<Lists...>, Word>;

// clang-format off
template <class W>                      using type_of      = typename W::type;
template <class W>                      using integer_of   = typename W::integer;
template <class Row, class... Operands> using result_of    = typename Row::template result<Operands...>;
template <class W, class... Guards>     using any_constant = imm<"k", type_of<W>, Guards...>;
template <class W, class Value>         using modulo_width = op::bit_and<Value, lit<W::bits - 1>>;
template <class Class>                  using truth        = in<"p", Class>;
template <class Class>                  using other_truth  = in<"q", Class>;
// clang-format on

/// Members that are left out are never instantiated, and so cost no build time.
template <bool Condition, class... Members>
using provided = std::conditional_t<Condition, group<Members...>, group<>>;

/// The sign bit is left out, since a constant that has it set reads as negative.
template <class W, int Least = 2>
using power_of_two = any_constant<W, range<Least, (std::int64_t{1} << (W::bits - 2))>,
                                  where<op::eq<op::popcount<self>, lit<1>>>>;

template <class Value>
using is_negative = op::slt<Value, lit<0>>;

/// A signed sum has overflowed if it has the sign of neither of its terms.
template <class A, class B, class Sum>
using sum_overflows = is_negative<op::bit_and<op::bit_xor<A, Sum>, op::bit_xor<B, Sum>>>;

/// Says that the register of a narrower value, whose upper bits are zero, also holds it as a `W`.
template <class W, class Value>
using widened = yield<typename W::written, Value>;

/// A rule for a condition. It emits the comparison, and then the form that tests the flags. On a
/// machine that compares in its branches, the comparison is that form, and there is no `Code`.
template <class Source, class Comparison, class... Code>
struct tested : rule<Source, Comparison, emit<Code>...> {};

/// The operand of a `variadic_call` that counts its named arguments. It must be declared last.
using named_count = imm<"named", i32, range<0, INT32_MAX>>;

/// For an instruction that a bundled target gained after release 0.1. A target that extends it may
/// have its own instruction of the same purpose and bytes, or a processor model that was complete.
/// So the name has a dot, which no struct's has, and two checks pass over it.
template <fixed_string Family, fixed_string... Member>
using addition = group<name<Family, ".", Member...>, pseudo, waive<"incomplete-model">>;

/// Makes an instruction's name of its mnemonic: FADD_S for fadd.s.
template <fixed_string Mnemonic>
inline constexpr auto capitals = [] {
    auto text = Mnemonic;
    for (char& each : text.chars) {
        if (each == '.') each = '_';
        if (each >= 'a' && each <= 'z') each = static_cast<char>(each - 'a' + 'A');
    }
    return text;
}();

} // namespace ctisel::inline v1::shared
