// The types of IR values.
#pragma once

#include <cstdint>
#include <ctisel/dsl/syntax.hpp>

namespace ctisel::inline v1 {

/// Identifies a value type in an IR. Users' own types have further values: see `type_id_of`.
enum class type_id : std::uint16_t {
    // clang-format off
    none, label, i1, i8, i16, i32, i64, f32, f64,
    // clang-format on
    /// What an adaptor answers for a type that has no counterpart here.
    unknown = 0x7fff,
};

/// The families of types that an operation's signature can ask for.
enum class type_kind : std::uint8_t {
    boolean = 1,
    integer = 2,
    floating = 4,
    opaque = 8,
    label = 16
};

namespace detail {

template <auto Id>
using standard = number_word<word::standard, Id>;

} // namespace detail

namespace dsl {

using ctisel::type_kind;

/// `struct v4i32 : value_type<128> {};`
template <unsigned Bits, type_kind Kind = type_kind::opaque, class... Attributes>
using value_type =
    detail::declaration<detail::family_word<detail::word::value_type, Kind, Bits, Attributes...>>;

/// What comparisons give and branches take. It is not an integer: it has no arithmetic.
struct i1 : value_type<1, type_kind::boolean, detail::standard<type_id::i1>> {};
struct i8 : value_type<8, type_kind::integer, detail::standard<type_id::i8>> {};
struct i16 : value_type<16, type_kind::integer, detail::standard<type_id::i16>> {};
struct i32 : value_type<32, type_kind::integer, detail::standard<type_id::i32>> {};
struct i64 : value_type<64, type_kind::integer, detail::standard<type_id::i64>> {};
struct f32 : value_type<32, type_kind::floating, detail::standard<type_id::f32>> {};
struct f64 : value_type<64, type_kind::floating, detail::standard<type_id::f64>> {};
/// The type of a branch target.
struct label_type : value_type<0, type_kind::label, detail::standard<type_id::label>> {};

/// Stands for one type of the given kinds, the same wherever it occurs in a signature.
template <type_kind... Kinds>
using type_variable = detail::declaration<
    detail::family_word<detail::word::type_variable, (static_cast<unsigned>(Kinds) | ... | 0U)>>;

/// Stands for one of the listed types.
template <class... Types>
using type_among =
    detail::declaration<detail::family_word<detail::word::type_variable, 0, 0, Types...>>;

struct any_integer : type_variable<type_kind::integer> {};
struct other_integer : type_variable<type_kind::integer> {};
struct any_bits : type_variable<type_kind::integer, type_kind::boolean> {};
struct any_float : type_variable<type_kind::floating> {};
struct any_number : type_variable<type_kind::integer, type_kind::floating> {};
struct other_number : type_variable<type_kind::integer, type_kind::floating> {};
struct any_pointer : type_variable<type_kind::integer> {};
struct any_type : type_variable<type_kind::boolean, type_kind::integer, type_kind::floating,
                                type_kind::opaque> {};

} // namespace dsl
} // namespace ctisel::inline v1
