// Named operands. They declare an instruction's operands and are the leaves of patterns.
#pragma once

#include <cstdint>
#include <ctisel/dsl/syntax.hpp>

namespace ctisel::inline v1::detail {

constexpr std::int64_t all_ones(unsigned bits) {
    return bits >= 63 ? INT64_MAX : (std::int64_t{1} << bits) - 1;
}

} // namespace ctisel::inline v1::detail

namespace ctisel::inline v1::dsl {

/// A value in a register class or a nonterminal: `in<"rs", GPR>`. Where the class holds several
/// types, an attribute may pick one.
template <fixed_string Name, class... Attributes>
using in = detail::syntax<detail::word::in, detail::letters<Name>, Attributes...>;

/// A result in a register class.
template <fixed_string Name, class... Attributes>
using out = detail::syntax<detail::word::out, detail::letters<Name>, Attributes...>;

/// A constant that passes the guards. Constants are read sign-extended from their type's width,
/// floats as their bits, and an `i1` as 0 or 1.
template <fixed_string Name, class... Guards>
using imm = detail::syntax<detail::word::imm, detail::letters<Name>, Guards...>;

/// These match `op::symbol`, `op::frame_slot` and `op::label`.
template <fixed_string Name, class... Attributes>
using symbol = detail::syntax<detail::word::symbol, detail::letters<Name>, Attributes...>;
template <fixed_string Name, class... Attributes>
using slot = detail::syntax<detail::word::slot, detail::letters<Name>, Attributes...>;
template <fixed_string Name, class... Attributes>
using label = detail::syntax<detail::word::label, detail::letters<Name>, Attributes...>;

/// Ends an operand list. The instruction receives its node's variadic results and operands.
using variable_operands = detail::list_word<detail::word::variable_operands>;

/// The output takes the same register as the named input.
template <fixed_string Input>
using tied_to = detail::syntax<detail::word::tied_to, detail::letters<Input>>;

/// The output is written before every input has been read, so it shares a register with none.
using early_clobber = detail::list_word<detail::word::early_clobber>;

/// The operand must be in this register.
template <fixed_string Register>
using fixed = detail::syntax<detail::word::fixed, detail::letters<Register>>;

/// Both ends are included.
template <std::int64_t Lowest, std::int64_t Highest>
using range = detail::syntax<detail::word::range, detail::numbers<Highest, Lowest>>;

template <unsigned Bits>
using signed_bits = range<-detail::all_ones(Bits - 1) - 1, detail::all_ones(Bits - 1)>;
template <unsigned Bits>
using unsigned_bits = range<0, detail::all_ones(Bits)>;

template <unsigned Factor>
using multiple_of = detail::number_word<detail::word::multiple_of, Factor>;

/// A constant with exactly this value, and optionally a type or a `type_variable`, as for `imm`.
template <auto Value, class... Type>
using lit = detail::number_word<detail::word::lit, Value, Type...>;

template <auto... Values>
using one_of = detail::list_word<detail::word::one_of, lit<Values>...>;

/// Holds if the expression is not zero. It is made of integer operations, taken at 64 bits, on
/// `self` (inside an `imm`) or on named immediates (as an attribute of a rule).
template <class... Expression>
using where = detail::list_word<detail::word::where, Expression...>;
using self = detail::list_word<detail::word::self>;

} // namespace ctisel::inline v1::dsl
