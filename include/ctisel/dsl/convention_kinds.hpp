// The kinds of word that a convention is made of. They stand apart from the words, so that `verify`
// can read a convention without declaring the words for everyone.
#pragma once

#include <cstdint>

namespace ctisel::inline v1 {

/// The jobs that the allocator needs instructions for.
enum class recipe_kind : std::uint8_t {
    copy,
    spill,
    reload,
    push,
    pop,
    jump,
    grow_stack,
    shrink_stack,
    probe_stack,
    reach_slot,
    set_frame_pointer,
    push_list,
    pop_list,
    pop_and_return,
};

namespace detail {

/// The words of the kind `word::convention`.
enum class convention_word : std::uint8_t {
    whole,
    stack_pointer,
    stack_alignment,
    stack_word,
    pair_alignment,
    return_address_bytes,
    stack_guard_bytes,
    frame_limit,
    arguments_in,
    results_in,
    overflows_into,
    callee_saved,
    link_register,
    prefers,
    prefers_in_place,
    opposites,
    frame_pointer,
    unnamed_arguments_overflow,
    unnamed_pairs_start_even,
    pairs_start_even,
    stack_closes_registers,
    only_variadic_calls_overflow,
    slot_alignment,
    only_for,
    recipe, ///< Its value is a `recipe_kind`.
};

} // namespace detail
} // namespace ctisel::inline v1
