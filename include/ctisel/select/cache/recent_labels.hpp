// The labels that were used lately, by their nodes' exact keys, in a table that is associative in
// two ways. A node's key needs its operands' views, so labelling waits for each load on the way to
// one. Here a view is just one load away.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <ctisel/select/cache/linked_state.hpp>
#include <ctisel/select/cache/record_table.hpp>
#include <ctisel/select/cache/selection_cache.hpp>
#include <ctisel/select/workspace.hpp>
#include <ctisel/support/arena.hpp>
#include <utility>

namespace ctisel::inline v1::detail {

template <class Tables>
class recent_labels {
    using label = labelled_state<state_for<typename Tables::target>>;

public:
    /// Takes up to an eighth of the memory.
    static untyped_table make(arena& memory, std::size_t whole_size) {
        const std::size_t room = whole_size / 8 / sizeof(set);
        const std::size_t count = room < most_sets ? std::bit_floor(room | 2U) : most_sets;
        const std::span<set> sets = memory.take_uninitialised<set>(count);
        for (set& each : sets) each.first.key = each.second.key = no_key;
        return {sets.data(), (count - 1) * sizeof(set)};
    }

    explicit recent_labels(const cache_contents& contents)
        : table_(contents.recent), start_(contents.records.start) {}

    /// Looks only in the first way, which has the key of the latest hit.
    [[gnu::always_inline]] bool recall_first(record_key key, label& own) const {
        const entry& known = set_of(key).first;
        if (known.key != key) [[unlikely]]
            return false;
        static_cast<typename label::chosen&>(own) =
            *reinterpret_cast<const label*>(start_ + known.whole);
        own.summary = known.summary;
        return true;
    }

    bool recall(record_key key, label& own) const {
        set& both = set_of(key);
        if (both.second.key != key) return false;
        std::swap(both.first, both.second);
        return recall_first(key, own);
    }

    /// `kept` must be in the cache.
    void add(record_key key, const label& kept) const {
        set& both = set_of(key);
        // A key that comes only once does not push a common one aside.
        entry& taken = both.first.key == no_key ? both.first : both.second;
        taken = {key, kept.summary,
                 static_cast<record_offset>(reinterpret_cast<const std::byte*>(&kept) - start_)};
    }

private:
    static constexpr std::size_t most_sets = 4096;

    struct entry {
        record_key key;
        typename label::label_summary summary;
        record_offset whole;
    };

    struct alignas(64) set {
        entry first;
        entry second;
    };

    /// With the key's words exchanged, only one multiplication waits for the views.
    set& set_of(record_key key) const {
        const std::uint64_t hash = record_key{key.second, key.first}.hash();
        return *reinterpret_cast<set*>(static_cast<std::byte*>(table_.entries) +
                                       (hash >> 46U & table_.offset_mask));
    }

    untyped_table table_;
    const std::byte* start_;
};

} // namespace ctisel::inline v1::detail
