// Reduction by tiles. A node that has none is left to the ordinary reducer, and the two kinds of
// node can use each other, since a tile leaves the same demands behind as its rules would. The pass
// also lists the nodes that emission must visit, so that emission need not test the others.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <ctisel/select/cache/tile_builder.hpp>
#include <ctisel/select/matcher/tree_matcher.hpp>
#include <ctisel/select/reduce.hpp>
#include <utility>

namespace ctisel::inline v1::detail {

template <class Workspace>
class tile_reducer {
    using tables = typename Workspace::tables;
    using state = typename Workspace::state;
    using tile_type = tile<typename state::slot_mask>;
    using index = tile_index<tables::slot_count>;

public:
    std::uint32_t first_place = no_place;

    explicit tile_reducer(Workspace& work) : work_(work), ordinary_(work) {}

    [[gnu::noinline]] bool run() {
        if (!demand_roots()) return false;
        const record_finder records = work_.cache.records;
        const cell_finder<state> cells = work_.linked_cells();
        std::uint32_t first = no_place;
        std::uint64_t cost = 0;
        const bool succeeded =
            work_.template for_each_state<true>([&](state& own, std::size_t place) {
                if (!own.is_needed()) return true;
                own.next_place = std::exchange(first, static_cast<std::uint32_t>(place));
                const record_offset found = index::find(records, own.choices, own.demanded);
                if (found <= refused_tile) [[unlikely]]
                    return reduce_by_rules(place, own, found == unknown_tile);
                const tile_type& by = *records.at<tile_type>(own.tile = found);
                cost += by.cost;
                demand_parts(cells, by, own);
                return by.only_demands || finish(by, place, own);
            });
        first_place = first;
        if (succeeded) work_.outcome.cost = cost + ordinary_.cost;
        return succeeded;
    }

private:
    bool demand_roots() {
        for (const auto root : work_.ir.roots()) {
            state& own = work_.state_of(root);
            if (own.summary.root_needs != 0) [[likely]] {
                own.add_needs(own.summary.root_needs);
            } else if (!ordinary_.demand_root(root)) {
                return false;
            }
        }
        return true;
    }

    [[gnu::always_inline]] static void demand_parts(cell_finder<state> cells, const tile_type& by,
                                                    state& root) {
        cells[root.link_to(0)].add_needs(by.operand_needs[0]);
        cells[root.link_to(1)].add_needs(by.operand_needs[1]);
        const std::size_t count = by.step_count;
        for (std::size_t i = 0; i != most_parts - first_deep_part && i != count; ++i) {
            const auto& step = by.steps[i];
            const cell_offset reached = cells[root.parts[step.from]].link_to(step.operand);
            root.parts[first_deep_part + i] = reached;
            cells[reached].add_needs(step.needs);
        }
        root.demanded = by.demanded;
    }

    [[gnu::noinline]] bool finish(const tile_type& by, std::size_t place, const state& own) {
        work_.linked_cells()[own.link_to(2)].add_needs(by.operand_needs[2]);
        for (unsigned left = by.folded_effects; left != 0; left &= left - 1)
            work_.linked_cells()[own.parts[std::countr_zero(left)]].clear(must_emit);
        return !tables::operations[own.operation].takes_any ||
               ordinary_.reduce_extras(work_.node_at(place), own);
    }

    [[gnu::noinline]] bool reduce_by_rules(std::size_t place, state& own, bool is_new) {
        const state before = own;
        own.tile = 0;
        if (!ordinary_.reduce(work_.node_at(place), own)) return false;
        if (!is_new || before.choices == 0 || work_.cache.records.is_full()) return true;
        // Its demands are made already, so making them again only records its parts.
        if (const record_offset made = tile_builder(work_, own, before).build();
            made != refused_tile)
            demand_parts(work_.linked_cells(),
                         *work_.cache.records.template at<tile_type>(own.tile = made), own);
        return true;
    }

    Workspace& work_;
    reducer<Workspace, tree_matcher> ordinary_;
};

} // namespace ctisel::inline v1::detail
