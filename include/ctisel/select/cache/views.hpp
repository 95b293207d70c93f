// A view is all that a node's users can learn about it: which goals and items it has, what they
// cost, and the rules of the forms among them. So the views of a node's operands decide its label,
// and its tiles too.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <ctisel/select/cache/cached_workspace.hpp>
#include <ctisel/select/cache/cover_words.hpp>
#include <ctisel/select/cache/items.hpp>
#include <ctisel/select/match.hpp>
#include <span>

namespace ctisel::inline v1::detail {

/// A view's first word has the node's type and effect. Then each goal and item has an entry, whose
/// name is the offset of its `user_set`.
template <class Workspace>
class views {
    using tables = typename Workspace::tables;
    using state = typename Workspace::state;
    using words = cover_words<tables, state>;

public:
    /// A statement has no users, so it needs no view.
    [[gnu::noinline]] static view_id of(const Workspace& work, const state& own) {
        if (own.type == 0) return 0;
        const record_table& records = work.cache.records;
        words view(work.linked_cells());
        view.add(own.type | std::uint32_t{own.effect} << 8U);
        const type_traits& type = tables::types[own.type];
        const user_set* const users = work.cache.slot_users + own.type * tables::slot_count;
        for (std::size_t slot = 0; slot != tables::slot_count; ++slot) {
            if (!has_slot(type.register_slots | type.form_slots, slot) ||
                own.slots[slot] == state::no_choice)
                continue;
            const std::size_t entry = view.begin_entry(records.offset_of(users + slot));
            view.add_cost(cost_of(own.slots[slot]));
            if (has_slot(type.form_slots, slot)) view.add_form(own, slot);
            view.end_entry(entry);
        }

        const auto* const items =
            records.find<item_list>(make_key(record_kind::items, shape_of(own, true)));
        for (record_offset next = items == nullptr ? 0 : items->number; next != 0;) {
            const item_list::link& listed = *records.at<item_list::link>(next);
            const std::size_t entry = view.begin_entry(records.offset_of(&listed.users));
            if (match_item(own, records.at<interned>(listed.item)->words(), view)) {
                view.end_entry(entry);
            } else {
                view.drop_entry(entry);
            }
            next = listed.next;
        }
        return number(work.cache, view);
    }

    /// A view less all that one user cannot see (Chase, POPL 1987).
    [[gnu::always_inline]] static view_id projected(const Workspace& work, view_id whole,
                                                    std::size_t user) {
        const record_key key = make_key(record_kind::projection, whole, user);
        const auto* const known = work.cache.records.template find<record>(key);
        return known != nullptr ? static_cast<view_id>(known->number)
                                : project(work, whole, user, key);
    }

private:
    [[gnu::noinline]] static view_id project(const Workspace& work, view_id whole, std::size_t user,
                                             record_key key) {
        record_table& records = work.cache.records;
        const auto* const named = records.find<record>(make_key(record_kind::view, whole));
        if (named == nullptr || records.is_full()) return whole;
        const std::span<const std::uint32_t> all = records.at<interned>(named->number)->words();
        words view(work.linked_cells());
        view.add(all[0]);
        for (std::size_t next = 1; next != all.size();) {
            const std::size_t end = next + 2 + all[next + 1];
            if (!records.at<user_set>(all[next])->contains(user)) next = end;
            while (next != end) view.add(all[next++]);
        }
        const view_id seen = number(work.cache, view);
        if (auto* const added = records.insert<record>(key)) added->number = seen;
        return seen;
    }

    static view_id number(cache_contents& contents, const words& view) {
        interned* const known = view.intern(contents.records, view_words);
        if (known == nullptr) return unknown_view;
        if (known->number != 0) return static_cast<view_id>(known->number);
        if (contents.view_count + 1 == unknown_view) return unknown_view;
        known->number = ++contents.view_count;
        if (auto* const named =
                contents.records.insert<record>(make_key(record_kind::view, known->number)))
            named->number = contents.records.offset_of(known);
        return static_cast<view_id>(known->number);
    }

    static std::size_t shape_of(const state& used, bool takes_volatile) {
        return match<Workspace>::shape_of(used, takes_volatile);
    }

    /// Adds to `view` the rules of the item's forms, and then its cost, as a rule that contains the
    /// item would count it.
    [[gnu::always_inline]] static bool
    match_item(const state& root, std::span<const std::uint32_t> item, words& view) {
        const state* nodes[tables::summary.most_positions];
        std::size_t count = 0;
        std::ptrdiff_t cost = 0;
        for (const std::uint32_t* next = item.data(); next != item.data() + item.size();) {
            const auto check = std::bit_cast<item_check>(*next++);
            if (check.kind == item_check::range) {
                const auto range = read_word<number_pair>(reinterpret_cast<const std::byte*>(next));
                if (!is_in_range(nodes[count - 1]->payload, range)) return false;
                next += range_words().size();
                continue;
            }
            const state& found = count == 0 ? root
                                            : view.operand_of(*nodes[position_of(check.edge)],
                                                              operand_of(check.edge));
            if (check.kind == item_check::leaf) {
                const goal& wanted = tables::goals[check.argument];
                if (!match<Workspace>::add_leaf(cost, found, wanted)) return false;
                if (wanted.kind == goal_kind::form) view.add_form(found, wanted.slot);
            } else {
                if (shape_of(found, check.kind == item_check::enter_volatile) != check.argument)
                    return false;
                cost -= found.folding.saving;
                nodes[count++] = &found;
            }
        }
        view.add_cost(cost);
        return true;
    }
};

} // namespace ctisel::inline v1::detail
