// The template arguments that choose which passes a program carries.
#pragma once

#include <ctisel/emit/encoded.hpp>
#include <ctisel/regalloc/allocation.hpp>
#include <ctisel/select/selection.hpp>
#include <type_traits>

namespace ctisel::inline v1 {

/// As a part: the assembly printer.
struct with_printer {};
/// As a part of `compile`: no `frame_facts::events`, and so no unwind tables.
struct without_frame_events {};
/// As a part of `compile`: no legaliser, so the rules must select the IR as it is.
struct without_legalizer {};
/// As a part of `compile`: no short forms or peepholes after allocation.
struct without_peepholes {};

namespace detail {

template <class Part>
concept target_part =
    allocator_part<Part> ||
    is_one_of<Part, matcher::compact, matcher::fast, encoder::compact, encoder::fast, with_printer,
              without_frame_events, without_legalizer, without_peepholes>;

/// What `compile` makes of its parts.
template <class... Parts>
struct compile_parts {
    template <class Part>
    static constexpr bool has = is_one_of<Part, Parts...>;

    static constexpr bool has_cache = has<matcher::fast>;
    static constexpr bool may_legalize = !has<without_legalizer>;
    static constexpr bool has_peepholes = !has<without_peepholes>;
    static constexpr bool has_printer = has<with_printer>;
    /// With no allocator listed, it has all three.
    template <class Allocator>
    static constexpr bool has_allocator =
        has<Allocator> || has<allocator::automatic> || !(allocators::has<Parts> || ...);
    /// The leaf allocator never makes a frame.
    static constexpr bool has_frame_events =
        !has<without_frame_events> &&
        (has_allocator<allocator::quick> || has_allocator<allocator::thorough>);
    using encoder_form = std::conditional_t<has<encoder::fast>, encoder::fast, encoder::compact>;
};

} // namespace detail
} // namespace ctisel::inline v1
