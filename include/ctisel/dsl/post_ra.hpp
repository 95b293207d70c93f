// What happens to code after register allocation: short forms, peepholes and constant pools.
#pragma once

#include <ctisel/dsl/post_ra_kinds.hpp>
#include <ctisel/dsl/syntax.hpp>

namespace ctisel::inline v1::detail {

template <post_ra_word Which, std::int64_t Value, class... Children>
using post_ra_part = family_word<word::post_ra, Which, Value, Children...>;

} // namespace ctisel::inline v1::detail

namespace ctisel::inline v1::dsl::post_ra {

/// A member of a target: `Narrow` does what `Wide` does with the operands of the same names, but
/// takes fewer registers or immediates, or changes flags. `finalize` uses it where those allow.
template <class Wide, class Narrow>
using short_form = detail::post_ra_part<detail::post_ra_word::short_form, 0, Wide, Narrow>;

/// A member of a target: the instruction has these shorter encodings too, which an assembler
/// chooses by itself. The encoder takes the first whose values fit.
template <class Instruction, class... Alternatives>
using short_encodings =
    detail::post_ra_part<detail::post_ra_word::short_encoding, 0, Instruction, Alternatives...>;

/// A member of a target. It has a `replaces`, and then the `emit`s that take the place of those
/// instructions. It may also have a `where`, `for_size`, and in `clobbers` the flags that it leaves
/// with other values.
///
/// As in a recipe, an `emit` gives every declared operand, outputs first. An operand is a `reg`, a
/// nested `emit` of a form, an expression over immediates, or a named operand, which is a variable.
template <class... Attributes>
using peephole =
    detail::declaration<detail::post_ra_part<detail::post_ra_word::peephole, 0, Attributes...>>;

/// The `emit`s of instructions that follow each other. If the first is a branch over the others,
/// its label ends the list.
template <class... Steps>
using replaces = detail::post_ra_part<detail::post_ra_word::replaces, 0, Steps...>;

/// The peephole is used only under the size objective.
using for_size = detail::post_ra_part<detail::post_ra_word::for_size, 0>;

/// A member of a target, made of the three words below. `compile` turns on the features in a
/// `needs` among them, so that only code which will be finalized has pooled constants.
template <class... Attributes>
using constant_pool = detail::declaration<
    detail::post_ra_part<detail::post_ra_word::constant_pool, 0, Attributes...>>;

/// `Wanted` has an immediate or a symbol, which goes in the pool as the data `Entry`. It becomes
/// `Load`, which has its other operands and the entry's label. The entry starts at most `Reach`
/// bytes after the start of the load.
template <class Wanted, class Load, class Entry, unsigned Reach>
using pooled = detail::post_ra_part<detail::post_ra_word::pooled, Reach, Wanted, Load, Entry>;

/// Optional: an instruction without operands that pads to the alignment of an island.
template <class Padding>
using aligned_by = detail::post_ra_part<detail::post_ra_word::aligned_by, 0, Padding>;

/// The jump that takes control over an island in the middle of the code.
template <class Jump>
using skipped_by = detail::post_ra_part<detail::post_ra_word::skipped_by, 0, Jump>;

} // namespace ctisel::inline v1::dsl::post_ra
