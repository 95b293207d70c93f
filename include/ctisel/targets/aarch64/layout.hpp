// Writes an instruction word as the manual draws it: its fields, from bit 31 down to bit 0.
#pragma once

#include <ctisel/targets/shared/layout.hpp>

namespace ctisel::inline v1::aarch64 {

using namespace dsl;
using shared::layouts::binary, shared::layouts::bits, shared::layouts::signed_bits_of;

/// A field is one of the above, or a register, which takes five bits.
template <class... Fields>
using layout = shared::layouts::drawn<32, 5, 31, Fields...>;

/// The encoding of an instruction of one word.
template <class... Fields>
using encoded_as = encoding<layout<Fields...>>;

} // namespace ctisel::inline v1::aarch64
