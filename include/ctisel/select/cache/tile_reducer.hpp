// Reduction by tiles. A node that has none is left to the ordinary reducer, and the two kinds of
// node can use each other, since a tile leaves the same demands behind as its rules would. The pass
// also lists the nodes that emission must visit, so that emission need not test the others.
#pragma once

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

public:
    std::uint32_t first_place = no_place;

    // NOLINTNEXTLINE(*-member-init): a tile sets each of its places before it reads that.
    explicit tile_reducer(Workspace& work) : work_(work), ordinary_(work) {}

    [[gnu::noinline]] bool run() {
        if (!ordinary_.demand_roots()) return false;
        const record_finder records = work_.cache.records;
        const bool succeeded =
            work_.template for_each_state<true>([this, records](state& own, std::size_t place) {
                if (!own.is_needed()) return true;
                own.next_place = std::exchange(first_place, static_cast<std::uint32_t>(place));
                return reduce(records, own);
            });
        if (succeeded) work_.outcome.cost = ordinary_.cost;
        return succeeded;
    }

private:
    [[gnu::always_inline]] bool reduce(const record_finder& records, state& own) {
        record_offset offset =
            first_stages<tables::slot_count>::find(records, own.choices, own.demanded);
        if (offset == 0) [[unlikely]]
            return reduce_and_add_tile(own);
        const tile_stage* stage = records.at<tile_stage>(offset);
        while (stage->path != tile_stage::is_a_tile) {
            if (stage->path == tile_stage::has_no_tile) return reduce_by_rules(own);
            stage = records.find<tile_stage>(further_stage_key(offset, form_rule_at(*stage, own)));
            if (stage == nullptr) [[unlikely]]
                return reduce_and_add_tile(own);
            offset = records.offset_of(stage);
        }
        const auto& found = static_cast<const tile_type&>(*stage);
        own.tile = offset;
        own.demanded = found.demanded;
        ordinary_.cost += found.cost;
        state** last = places_;
        *last = &own;
        for (const auto& step : found.steps) {
            state& reached = places_[step.from]->operand(step.operand);
            reached.demanded |= step.demanded;
            *++last = &reached;
        }
        return found.only_demands || finish(found, own);
    }

    [[gnu::always_inline]] static rule_id form_rule_at(const tile_stage& stage, state& root) {
        state* form = &root;
        for (std::uint32_t path = stage.path; path != 1; path >>= 2U)
            form = &form->operand(path & 3U);
        return form->form_rule(stage.slot, false);
    }

    [[gnu::noinline]] bool finish(const tile_type& by, const state& own) {
        std::size_t place = 0;
        for (const auto& step : by.steps)
            places_[++place]->clear(step.folds_effect ? must_emit : 0);
        return !tables::operations[own.operation].takes_any ||
               ordinary_.reduce_extras(work_.node_at(first_place), own);
    }

    [[gnu::noinline]] bool reduce_by_rules(state& own) {
        own.tile = 0;
        return ordinary_.reduce(work_.node_at(first_place), own);
    }

    [[gnu::noinline]] bool reduce_and_add_tile(state& own) {
        const state before = own;
        if (!reduce_by_rules(own)) return false;
        if (before.choices != 0 && !work_.cache.records.is_full())
            tile_builder(work_, own, before).build();
        return true;
    }

    Workspace& work_;
    reducer<Workspace, tree_matcher> ordinary_;
    state* places_[most_places]; ///< Of the latest tile.
};

} // namespace ctisel::inline v1::detail
