// Inlining that depends on a template's arguments, which an attribute cannot.
#pragma once

namespace ctisel::inline v1::detail {

template <class Work>
[[gnu::flatten, gnu::noinline]] constexpr auto call_flattened(Work work) {
    return work();
}

/// Calls `work`. With `Flattens`, all that it calls in turn is inlined, even in a build for size.
template <bool Flattens, class Work>
[[gnu::always_inline]] constexpr auto flatten_if(Work work) {
    if constexpr (Flattens) {
        return call_flattened(work);
    } else {
        return work();
    }
}

} // namespace ctisel::inline v1::detail
