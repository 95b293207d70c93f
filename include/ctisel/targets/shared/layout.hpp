// Writes a unit of an encoding as a manual draws it: its fields, from the highest bit down.
#pragma once

#include <cstddef>
#include <ctisel/dsl.hpp>
#include <utility>

namespace ctisel::inline v1::shared::layouts {

using namespace dsl;

template <unsigned Width, class Value, template <unsigned, unsigned, class> class Field = field>
struct bits {};

/// The value is signed, and is written in two's complement.
template <unsigned Width, class Value>
using signed_bits_of = bits<Width, Value, signed_field>;

template <fixed_string Digits>
inline constexpr int binary_value = [] {
    int value = 0;
    for (std::size_t i = 0; i < Digits.size(); ++i) value = 2 * value + (Digits.chars[i] - '0');
    return value;
}();

/// Fixed bits: `binary<"01011">`.
template <fixed_string Digits>
using binary = bits<Digits.size(), lit<binary_value<Digits>>>;

template <unsigned RegisterBits, class Register>
struct placed : placed<RegisterBits, bits<RegisterBits, Register>> {};

template <unsigned RegisterBits, unsigned Width, class Value,
          template <unsigned, unsigned, class> class Field>
struct placed<RegisterBits, bits<Width, Value, Field>> {
    static constexpr unsigned width = Width;
    template <unsigned High>
    using at = Field<High, High + 1 - Width, Value>;
};

template <unsigned Bits, unsigned RegisterBits, unsigned FirstBit, class... Fields>
struct drawing {
    static constexpr unsigned highest_bit(std::size_t position) {
        constexpr unsigned widths[] = {placed<RegisterBits, Fields>::width...};
        unsigned high = FirstBit + Bits;
        for (std::size_t i = 0; i < position; ++i) high -= widths[i];
        return high % Bits;
    }

    template <std::size_t... Position>
    static auto of(std::index_sequence<Position...> /*positions*/)
        -> unit<Bits, typename placed<RegisterBits, Fields>::template at<highest_bit(Position)>...>;
};

/// A field is one of the above, or a register. The first starts at `FirstBit`, and those that come
/// after bit 0 go on from the top, as when two halfwords are drawn side by side.
template <unsigned Bits, unsigned RegisterBits, unsigned FirstBit, class... Fields>
using drawn = decltype(drawing<Bits, RegisterBits, FirstBit, Fields...>::of(
    std::index_sequence_for<Fields...>()));

} // namespace ctisel::inline v1::shared::layouts
