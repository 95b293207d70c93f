// The choice between the two encoders.
#pragma once

#include <ctisel/emit/encoded.hpp>
#include <ctisel/emit/encoding_interpreter.hpp>
#include <ctisel/emit/encoding_parts.hpp>
#include <ctisel/support/is_one_of.hpp>
#include <type_traits>

namespace ctisel::inline v1 {

namespace detail {

/// A form of the encoder for code that the allocator has just made of the target's own rules. It
/// takes the operands' number, kinds and registers on trust. It still tests whether a value fits,
/// since no pass before it knows every offset.
template <class Form>
struct trusting {};

template <class Form>
concept is_encoder = is_one_of<Form, encoder::fast, encoder::compact, trusting<encoder::fast>,
                               trusting<encoder::compact>>;

template <class Target, class Form, bool Checks = is_one_of<Form, encoder::fast, encoder::compact>>
using writers_of =
    std::conditional_t<is_one_of<Form, encoder::compact, trusting<encoder::compact>>,
                       interpreted_writers<Target, Checks>, expanded_writers<Target, Checks>>;

} // namespace detail
} // namespace ctisel::inline v1
