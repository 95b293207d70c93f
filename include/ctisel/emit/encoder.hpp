// The choice between the two encoders.
#pragma once

#include <ctisel/emit/encoded.hpp>
#include <ctisel/emit/encoding_interpreter.hpp>
#include <ctisel/emit/encoding_parts.hpp>
#include <type_traits>

namespace ctisel::inline v1 {

namespace detail {

template <class Form>
concept is_encoder = std::is_same_v<Form, encoder::fast> || std::is_same_v<Form, encoder::compact>;

template <class Target, class Form>
using writers_of = std::conditional_t<std::is_same_v<Form, encoder::compact>,
                                      interpreted_writers<Target>, expanded_writers<Target>>;

} // namespace detail
} // namespace ctisel::inline v1
