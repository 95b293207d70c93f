// Rules that recognise a 32-bit byte swap in code from a source that has none, such as WebAssembly.
#pragma once

#include <ctisel/dsl.hpp>

namespace ctisel::inline v1::shared {

using namespace dsl;

template <class Value, int Count>
using turned_right = either<op::rotr<Value, lit<Count>>, op::rotl<Value, lit<32 - Count>>>;
template <class Value>
using even_bytes = op::bit_and<Value, lit<0x00FF00FF>>;

template <class X, class Swap>
struct swap_by_rotations
    : rule<op::bit_or<turned_right<even_bytes<X>, 8>, even_bytes<turned_right<X, 24>>>,
           emit<Swap, X>> {};

template <class X, class Swap>
struct swap_by_shifts
    : rule<op::bit_or<op::bit_or<op::masked_shl<X, lit<24>>,
                                 op::masked_shl<op::bit_and<X, lit<0xFF00>>, lit<8>>>,
                      op::bit_or<op::bit_and<op::masked_lshr<X, lit<8>>, lit<0xFF00>>,
                                 op::masked_lshr<X, lit<24>>>>,
           emit<Swap, X>> {};

/// `X` is an `i32` operand, and `Swap` the instruction.
template <class X, class Swap>
using byte_swaps = rules<swap_by_rotations<X, Swap>, swap_by_shifts<X, Swap>>;

} // namespace ctisel::inline v1::shared

// Release 0.1 had the words in this namespace.
namespace ctisel::inline v1::bundled {
using namespace dsl;
using shared::byte_swaps, shared::even_bytes, shared::swap_by_rotations, shared::swap_by_shifts,
    shared::turned_right;
} // namespace ctisel::inline v1::bundled
