// Writes an instruction word as the manual draws it: its fields, from bit 31 down to bit 0.
#pragma once

#include <cstddef>
#include <ctisel/dsl.hpp>
#include <utility>

namespace ctisel::inline v1::aarch64 {

using namespace dsl;

template <unsigned Width, class Value, template <unsigned, unsigned, class> class Field = field>
struct bits {};
/// The value is signed, and is written in two's complement.
template <unsigned Width, class Value>
using signed_bits_of = bits<Width, Value, signed_field>;

namespace internal {

template <fixed_string Digits>
inline constexpr int binary_value = [] {
    int value = 0;
    for (std::size_t i = 0; i < Digits.size(); ++i) value = 2 * value + (Digits.chars[i] - '0');
    return value;
}();

template <class Register>
struct placed : placed<bits<5, Register>> {};

template <unsigned Width, class Value, template <unsigned, unsigned, class> class Field>
struct placed<bits<Width, Value, Field>> {
    static constexpr unsigned width = Width;
    template <unsigned High>
    using at = Field<High, High + 1 - Width, Value>;
};

template <class... Fields>
struct layout {
    static constexpr unsigned highest_bit(std::size_t position) {
        constexpr unsigned widths[] = {placed<Fields>::width...};
        unsigned high = 31;
        for (std::size_t i = 0; i < position; ++i) high -= widths[i];
        return high;
    }
    template <std::size_t... Position>
    static auto of(std::index_sequence<Position...> /*positions*/)
        -> unit<32, typename placed<Fields>::template at<highest_bit(Position)>...>;
};

} // namespace internal

/// Fixed bits: `binary<"01011">`.
template <fixed_string Digits>
using binary = bits<Digits.size(), lit<internal::binary_value<Digits>>>;

/// A field is one of the above, or a register, which takes five bits.
template <class... Fields>
using layout = decltype(internal::layout<Fields...>::of(std::index_sequence_for<Fields...>()));

/// The encoding of an instruction of one word.
template <class... Fields>
using encoded_as = encoding<layout<Fields...>>;

} // namespace ctisel::inline v1::aarch64
