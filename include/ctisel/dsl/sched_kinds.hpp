// The kinds of word in a scheduling model. They stand apart from the words, so that `verify` can
// read them without declaring the words for everyone.
#pragma once

#include <cstdint>

namespace ctisel::inline v1::detail {

/// The words of the kind `word::scheduling`.
enum class sched_word : std::uint8_t {
    none,

    // Named declarations.
    processor,
    model,
    resource,
    resource_group,
    resource_kind,
    write,
    read,
    sequence,
    write_variant,
    read_variant,
    predicate,
    itinerary,

    // Members of a model.
    write_res,
    read_advance,
    alias,
    instruction_timing,
    itinerary_timing,
    issue_width,
    buffer,
    complete,
    unsupported_features,

    // Attributes of the above.
    units,
    super,
    of_kind,
    uses,
    release_at,
    acquire_at,
    latency,
    micro_ops,
    retires_in_order,
    unsupported,
    advance,
    valid_writes,
    optional,
    repeat,
    variadic,
    when,
    otherwise,
    same_register,
    immediate_in,
    has_form,
    test,
    number,

    // What instructions are given.
    timing,
    on,
    no_timing,
    matching,
    copy,
};

} // namespace ctisel::inline v1::detail
