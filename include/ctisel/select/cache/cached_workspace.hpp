// The workspace of a selection that has a cache.
#pragma once

#include <cstdint>
#include <ctisel/select/cache/items.hpp>
#include <ctisel/select/cache/linked_state.hpp>
#include <ctisel/select/cache/selection_cache.hpp>
#include <ctisel/select/workspace.hpp>

namespace ctisel::inline v1::detail {

template <class Tables, class Ir>
struct cached_workspace : workspace<Tables, Ir, linked_state<state_for<typename Tables::target>>> {
    cache_contents& cache;
    /// The place that starts the first block. The `starts_block` mark would double the keys.
    std::uint32_t first_block = no_place;

    // A leaf is its own operand, so the view that it has before labelling joins its key. That is a
    // constant's class, or the unit of a register.

    static void note_constant(typename cached_workspace::state& leaf, std::int64_t bits,
                              const constant_classes& classes) {
        leaf.payload = Tables::types[leaf.type].extend(bits);
        leaf.view = classes.class_of(leaf.payload);
    }

    static void note_register(typename cached_workspace::state& leaf, std::int64_t unit) {
        leaf.payload = unit;
        leaf.view = static_cast<std::uint64_t>(unit) < unknown_view ? static_cast<view_id>(unit)
                                                                    : unknown_view;
        leaf.registers.fill(head_of_register(physical_bit) + head_of_register(leaf.view));
    }

    void note_leaf(typename cached_workspace::state& leaf, std::int64_t payload) const {
        leaf.payload = payload;
        if (leaf.operation == constant_leaf) note_constant(leaf, payload, cache.classes);
        if (leaf.operation == machine_register_leaf) note_register(leaf, payload);
    }
};

} // namespace ctisel::inline v1::detail
