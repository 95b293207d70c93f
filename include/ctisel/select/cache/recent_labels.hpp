// The labels that were used lately, by their nodes' exact keys, in a table that is associative in
// two ways. A node's key needs its operands' views, so labelling waits for each load on the way to
// one. Here a key and its label share a cache line.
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
    /// Takes up to a quarter of the memory. The second way follows the whole of the first.
    static untyped_table make(arena& memory, std::size_t whole_size) {
        const std::size_t room = whole_size / 4 / (2 * sizeof(entry));
        const std::size_t count = room < most_sets ? std::bit_floor(room | 1U) : most_sets;
        const std::span<entry> entries = memory.take_uninitialised<entry>(2 * count);
        for (entry& each : entries) each.key = no_key;
        return {entries.data(), (count - 1) * sizeof(entry)};
    }

    explicit recent_labels(const cache_contents& contents) : table_(contents.recent) {}

    /// Looks only in the first way, which has the key of the latest hit.
    [[gnu::always_inline]] bool recall_first(record_key key, label& own) const {
        const entry& known = first_way(key);
        if (known.key != key) [[unlikely]]
            return false;
        own = known.result;
        return true;
    }

    bool recall(record_key key, label& own) const {
        entry& first = first_way(key);
        if (second_way(first).key != key) return false;
        std::swap(first, second_way(first));
        own = first.result;
        return true;
    }

    /// A key that comes only once does not push a common one aside.
    void add(record_key key, const label& result) const {
        entry& first = first_way(key);
        (first.key == no_key ? first : second_way(first)) = {key, result};
    }

private:
    static constexpr std::size_t most_sets = 8192;

    struct alignas(std::bit_ceil(sizeof(record_key) + sizeof(label))) entry {
        record_key key;
        label result;
    };

    /// With the key's words exchanged, only one multiplication waits for the views.
    entry& first_way(record_key key) const {
        constexpr unsigned shift = 64 - std::countr_zero(most_sets * sizeof(entry));
        const std::uint64_t hash = record_key{key.second, key.first}.hash();
        return *reinterpret_cast<entry*>(static_cast<std::byte*>(table_.entries) +
                                         (hash >> shift & table_.offset_mask));
    }
    entry& second_way(entry& first) const {
        return (&first)[table_.offset_mask / sizeof(entry) + 1];
    }

    untyped_table table_;
};

} // namespace ctisel::inline v1::detail
