// The workspace of a selection that has a cache.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/select/cache/items.hpp>
#include <ctisel/select/cache/linked_state.hpp>
#include <ctisel/select/cache/selection_cache.hpp>
#include <ctisel/select/workspace.hpp>

namespace ctisel::inline v1::detail {

/// Lists the places that start blocks, as they come.
class block_list {
public:
    explicit block_list(std::uint32_t& first) : last_(&first) { first = no_place; }

    void add(auto& own, std::size_t place) {
        *last_ = static_cast<std::uint32_t>(place);
        *(last_ = &own.next_block) = no_place;
    }

private:
    std::uint32_t* last_;
};

template <class Tables, class Ir>
struct cached_workspace : workspace<Tables, Ir, linked_state<state_for<typename Tables::target>>> {
    using state = typename cached_workspace::workspace::state;

    cache_contents& cache;
    /// The place that starts the first block. A mark on each would double the keys.
    std::uint32_t first_block = no_place;

    cell_finder<state> linked_cells() const { return {reinterpret_cast<std::byte*>(this->cells)}; }

    // A leaf is its own operand, so the view that it has before labelling joins its key. That is a
    // constant's class, or the unit of a register.

    static void note_constant(state& leaf, std::int64_t bits, const constant_classes& classes) {
        leaf.payload =
            cached_workspace::are_constants_extended ? bits : Tables::types[leaf.type].extend(bits);
        leaf.summary.view = classes.class_of(leaf.payload);
    }

    static void note_register(state& leaf, std::int64_t unit) {
        leaf.payload = unit;
        const view_id view = static_cast<std::uint64_t>(unit) < unknown_view
                                 ? static_cast<view_id>(unit)
                                 : unknown_view;
        leaf.summary.view = view;
        leaf.emitted.registers.fill(head_of_register(physical_bit) + head_of_register(view));
    }

    void note_leaf(state& leaf, std::int64_t payload) const {
        leaf.payload = payload;
        if (leaf.operation == constant_leaf) note_constant(leaf, payload, cache.classes);
        if (leaf.operation == machine_register_leaf) note_register(leaf, payload);
    }
};

} // namespace ctisel::inline v1::detail
