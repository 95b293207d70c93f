// The kinds of word that rewrite allocated code. They stand apart from the words, so that `verify`
// can read them without declaring the words for everyone.
#pragma once

#include <cstdint>

namespace ctisel::inline v1::detail {

/// The words of the kind `word::post_ra`.
enum class post_ra_word : std::uint8_t {
    peephole,
    replaces,
    for_size,
    short_form,     ///< Its children are the wide instruction and the narrow one.
    short_encoding, ///< A `short_form` that has parts of an encoding.
    constant_pool,
    pooled, ///< Its value is the reach.
    aligned_by,
    skipped_by,
};

} // namespace ctisel::inline v1::detail
