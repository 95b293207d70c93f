// Register classes, nonterminals and flags.
#pragma once

#include <cstdint>
#include <ctisel/dsl/syntax.hpp>

namespace ctisel::inline v1::detail {

/// What a register holds above a narrower value.
enum class upper_bits : std::uint8_t { unspecified, zeros, sign };

} // namespace ctisel::inline v1::detail

namespace ctisel::inline v1::dsl {

/// `struct GPR : register_class<holds<i32>, registers<"a0", "a1">> {};`
/// Classes that list the same name share that register.
template <class... Attributes>
using register_class =
    detail::declaration<detail::list_word<detail::word::register_class, Attributes...>>;

/// An operand that is not a register, such as an address or a condition. Its `form`s produce it,
/// anew for each instruction that uses it.
template <class... Attributes>
using nonterminal =
    detail::declaration<detail::list_word<detail::word::nonterminal, Attributes...>>;

/// The value types of a register class or a nonterminal.
template <class... Types>
using holds = detail::list_word<detail::word::holds, Types...>;

/// Inside `holds`: the rest of the register is zeros, or copies of the sign.
template <class... Type>
using zero_extended =
    detail::family_word<detail::word::extended, detail::upper_bits::zeros, 0, Type...>;
template <class... Type>
using sign_extended =
    detail::family_word<detail::word::extended, detail::upper_bits::sign, 0, Type...>;

/// Names as the assembler spells them.
template <fixed_string... Names>
using registers = detail::strings_word<detail::word::registers, Names...>;

/// The registers' numbers in encodings. Default: the number that a larger class or the parent
/// gives the same register, or else its position in this class.
template <unsigned... Numbers>
using numbered =
    detail::list_word<detail::word::numbered, detail::number_word<detail::word::lit, Numbers>...>;

/// Registers that an allocator must leave alone.
template <fixed_string... Names>
using reserved = detail::strings_word<detail::word::reserved, Names...>;

/// Each register is the low part of the one at the same position in `Parent`.
template <class... Parent>
using parts_of = detail::list_word<detail::word::parts_of, Parent...>;

/// Each register is made of the next two in `Halves`, as AVR's X is of r26 and r27.
template <class... Halves>
using joins = detail::list_word<detail::word::joins, Halves...>;

/// A value lives in any two registers of `Halves`. Rules name them with `low` and `high`.
template <class... Halves>
using pairs_of = detail::list_word<detail::word::pairs_of, Halves...>;

/// Where several classes hold a type, phis use the one marked so; otherwise the first one used.
using default_class = detail::list_word<detail::word::default_class>;
/// The class of arguments, results and other variadic operands, if not the default class.
using call_class = detail::list_word<detail::word::call_class>;
/// The class in which arguments and the results of calls arrive, if not the call class. It suits a
/// convention under which less may be assumed of a value than must be given.
using arrival_class = detail::list_word<detail::word::arrival_class>;

/// A condition flag. A meaning reads it as an `i1` and writes it with `set`.
template <class... Attributes>
using flag = detail::declaration<detail::list_word<detail::word::flag, Attributes...>>;

/// One particular register: as an argument of `emit`, in a meaning, or as an implicit operand.
template <fixed_string Name>
using reg = detail::syntax<detail::word::reg, detail::letters<Name>>;

/// An attribute of a target, for the checks of meanings: `hardwired<"zero", 0>` says that the
/// register's value never changes.
template <fixed_string Register, std::int64_t Value>
using hardwired = detail::number_word<detail::word::hardwired, Value, reg<Register>>;

} // namespace ctisel::inline v1::dsl
