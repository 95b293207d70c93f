// Expansions, which say how to compute an operation from other operations.
#pragma once

#include <cstdint>
#include <ctisel/dsl/instruction.hpp>
#include <ctisel/dsl/operands.hpp>
#include <ctisel/dsl/operations.hpp>
#include <ctisel/dsl/patterns.hpp>
#include <ctisel/dsl/rule.hpp>

namespace ctisel::inline v1::detail {

/// The words of the kind `word::expansion`.
enum class expansion_word : std::uint8_t { own, standard, renaming };

/// One expansion serves many types, so it refers to most of them by their roles. The values below
/// `own` are the standard types' own `type_id`s.
enum class type_role : std::uint8_t {
    none,
    own = static_cast<unsigned>(type_id::f64) + 1,
    operand,
    wider,
    wider_operand,
    bits,
    operand_bits,
    pointer,
    c_int,
    halved = 32, ///< It is added to another role.
    half = halved + own,
};

inline constexpr unsigned first_role_id = 0x7f00;

template <type_role Role>
using type_in_role =
    dsl::value_type<0, type_kind::opaque, standard<first_role_id + static_cast<unsigned>(Role)>>;

// The words below stand for these, applied.
template <class...>
struct width_of_type : dsl::operation<> {};
template <class...>
struct choice_by_width : dsl::operation<> {};
template <class...>
struct call_of_routine : dsl::operation<> {};

/// The width of the first operand, as a meaning can say it.
using width_in_meaning = dsl::op::clz<dsl::op::bit_and<dsl::arg<0>, dsl::lit<0>>>;

} // namespace ctisel::inline v1::detail

namespace ctisel::inline v1::dsl {

/// The source is one operation on named operands. Its results follow, after any statements. It
/// serves every type that suits it, unless `types` lists some, or `takes` lists some for the
/// operand of a conversion.
///
///     struct twice : expansion<op::shl<expand::x, lit<1>>, op::add<expand::x, expand::x>> {};
template <class... SourceThenResults>
using expansion =
    detail::declaration<detail::family_word<detail::word::expansion, detail::expansion_word::own, 0,
                                            SourceThenResults...>>;

/// An attribute of a target: the expansions become rules, of whatever its other rules select for
/// their right sides. `types` and `takes` narrow the types, and a `range` makes the second operand
/// a constant. `needs`, `lacks`, `priority` and `waive` go to the rules. A rule that is listed here
/// serves only to select the target's adoptions. An `emit` makes the expansion's `library_call`:
/// the registers of the operands follow its own arguments.
///
///     adopts<types<i64>, expansions::add_by_halves, expansions::sub_by_halves>
template <class... ExpansionsAndAttributes>
using adopts = detail::list_word<detail::word::adopts, ExpansionsAndAttributes...>;

/// An attribute of a target: its code calls the library routine `Standard` by another name.
template <fixed_string Standard, fixed_string Own>
using renames_routine =
    detail::family_word<detail::word::expansion, detail::expansion_word::renaming, 0,
                        temp<Standard>, temp<Own>>;

namespace expand {

/// An operand of the source. `imm` names one that must be a constant.
template <fixed_string Name>
using value = temp<Name>;
using x = value<"x">;
using y = value<"y">;
using z = value<"z">;
using k = imm<"k">;

/// The type of the source's result, or of what it compares or stores.
struct own_type : detail::type_in_role<detail::type_role::own> {};
struct half_type : detail::type_in_role<detail::type_role::half> {};
/// The next integer type that the target has registers for, or else the one twice as wide.
struct wider_type : detail::type_in_role<detail::type_role::wider> {};
/// The integer type that is as wide as `own_type`.
struct bits_type : detail::type_in_role<detail::type_role::bits> {};
/// The same for the operand of a conversion.
struct operand_type : detail::type_in_role<detail::type_role::operand> {};
struct wider_operand_type : detail::type_in_role<detail::type_role::wider_operand> {};
struct operand_bits_type : detail::type_in_role<detail::type_role::operand_bits> {};
/// C's `int`, which has 16 bits if a pointer has no more, and otherwise 32.
struct int_type : detail::type_in_role<detail::type_role::c_int> {};

/// A type's number of bits. Like a `lit`, it takes the type that its place demands.
template <class Type>
using width_of = detail::width_of_type<Type>;
using width = width_of<own_type>;

/// `Wide` if `own_type` has more than that many bits, and otherwise `Narrow`.
template <unsigned Bits, class Wide, class Narrow>
using if_wider = detail::choice_by_width<lit<Bits>, Wide, Narrow>;

/// Calls a routine with the source's operands. It is trusted to compute `Meaning`. In its name,
/// `$t` and `$u` stand for libgcc's letters for `own_type` and `operand_type`, such as `si`, and
/// `$f` for the `f` of libm's functions on `f32`.
template <fixed_string Name, class Meaning>
using library_call = detail::call_of_routine<temp<Name>, Meaning>;

// clang-format off

/// It is `op::trunc` to half the width.
template <class...> struct lower_half : operation<> {};

// A target that keeps a type in two registers can give these two in rules of its own.
template <class...> struct upper_half
    : operation<results<other_integer>, takes<any_integer>, narrows,
                meaning<op::trunc<op::lshr<arg<0>, op::lshr<detail::width_in_meaning, lit<1>>>>>> {};
/// The lower half, then the upper.
template <class...> struct from_halves
    : operation<results<other_integer>, takes<any_integer, any_integer>, widens,
                meaning<op::bit_or<op::zext<arg<0>>,
                                   op::shl<op::zext<arg<1>>, op::zext<detail::width_in_meaning>>>>> {};

/// An extension that may put anything in the new bits.
template <class...> struct any_extend : operation<results<other_integer>, takes<any_bits>, widens> {};

/// A statement that traps if its operand is false.
template <class...> struct trap_unless : operation<takes<i1>> {};

/// Of an operation that has two.
template <class...> struct second_result : operation<> {};

/// Takes a shift by a constant, and makes it of that many shifts by one.
template <class...> struct one_at_a_time : operation<> {};

/// For two constants `a` and `b` of `n` bits, the low `n` bits of `a * 2^n / b`.
template <class...> struct scaled_quotient : operation<results<any_integer>, takes<any_integer, any_integer>> {};

// clang-format on

} // namespace expand
} // namespace ctisel::inline v1::dsl
