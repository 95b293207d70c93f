// A hash table of records of any size, in bytes that the caller owns. Records are appended until
// the bytes run out, and never move or go away, so they can name each other by their offsets.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <ctisel/support/arena.hpp>
#include <ctisel/support/containers.hpp>
#include <new>
#include <span>

namespace ctisel::inline v1::detail {

struct record_key {
    std::uint64_t first;
    std::uint64_t second;

    /// Its high bits are the well mixed ones.
    constexpr std::uint64_t hash() const {
        return (first * 0x51ed270bU + second) * 0x9e3779b97f4a7c15U;
    }

    friend constexpr bool operator==(const record_key&, const record_key&) = default;
};

/// What a record is for. A node's own key has none of these.
enum class record_kind : std::uint8_t {
    questions = 1, ///< What must be asked before a node's label is known.
    answers,       ///< The label that follows from the answers.
    items,         ///< The items of a shape.
    guards,        ///< A rule's guards that no key decides.
    projection,    ///< What one kind of user sees of a view.
    view,          ///< The words of a view.
    tile,
    words, ///< An interned sequence.
};

inline constexpr unsigned record_kind_shift = 48;

constexpr record_key make_key(record_kind kind, std::uint64_t below_48_bits,
                              std::uint64_t second = 0) {
    return {std::uint64_t{static_cast<std::uint8_t>(kind)} << record_kind_shift | below_48_bits,
            second};
}

/// No record has this key, since a node's has its marks.
inline constexpr record_key no_key{};

/// Some zeros lie at offset 0. They read as a record that no key finds, or as an empty table.
inline constexpr std::size_t leading_zeros = 256;
/// So 0 also stands for none.
using record_offset = std::uint32_t;

struct record {
    record_key key;
    record_offset next;   ///< In its bucket.
    std::uint32_t number; ///< It is zero until its user gives it one.
};

/// A sequence that is stored once, so that two are equal if their records are the same. Its words
/// follow it.
struct interned : record {
    std::span<const std::uint32_t> words() const {
        return {reinterpret_cast<const std::uint32_t*>(this + 1),
                static_cast<std::uint32_t>(key.first)};
    }
};

/// Finds records. A hot loop keeps a copy of it in registers.
struct record_finder {
    std::byte* start = nullptr;
    record_offset* buckets = nullptr;
    unsigned shift = 0;

    template <class Element>
    Element* at(record_offset offset) const {
        return reinterpret_cast<Element*>(start + offset);
    }

    record_offset offset_of(const void* inside) const {
        return static_cast<record_offset>(static_cast<const std::byte*>(inside) - start);
    }

    record_offset& bucket_of(record_key key) const { return buckets[key.hash() >> shift]; }

    template <class Record>
    [[gnu::always_inline]] Record* find(record_key key) const {
        for (record* next = at<record>(bucket_of(key));; next = at<record>(next->next)) {
            if (next->key == key) [[likely]]
                return static_cast<Record*>(next);
            if (next->next == 0) return nullptr;
        }
    }
};

class record_table : public record_finder {
public:
    /// Forgets every record. With too few bytes for a table, it is full from the start.
    void reset(std::span<std::byte> memory) {
        free_ = arena(memory.first(memory.size() < most_bytes ? memory.size() : most_bytes));
        const std::size_t bucket_count = std::bit_floor(free_.bytes_left() / bytes_per_bucket | 2U);
        start = reinterpret_cast<std::byte*>(
            free_.take<record_key>(leading_zeros / sizeof(record_key)).data());
        buckets = free_.take<record_offset>(bucket_count).data();
        shift = 64U - static_cast<unsigned>(std::countr_zero(bucket_count));
    }

    bool is_full() const { return free_.exhausted(); }
    std::size_t bytes_left() const { return free_.bytes_left(); }
    /// For arrays that records refer to.
    arena& memory() { return free_; }

    /// Something cleared that no key finds, or null if the table is full.
    template <class Element>
    Element* add() {
        return is_full() ? nullptr : arena_ref(free_).take<Element>(1).data();
    }

    /// Copies elements to the end of the table. Returns null if it is full.
    template <class Element>
    Element* append(std::span<const Element> elements) {
        if (is_full()) return nullptr;
        Element* const copy = arena_ref(free_).take_uninitialised<Element>(elements.size()).data();
        for (std::size_t i = 0; copy != nullptr && i != elements.size(); ++i)
            ::new (copy + i) Element(elements[i]);
        return copy;
    }

    /// Lets a key find a record that `add` gave. The earliest records tend to be the commonest, so
    /// they stay first in their buckets.
    void publish(record_key key, record& added) {
        added.key = key;
        record_offset* last = &bucket_of(key);
        while (*last != 0) last = &at<record>(*last)->next;
        *last = offset_of(&added);
    }

    template <class Record>
    Record* insert(record_key key) {
        Record* const added = add<Record>();
        if (added != nullptr) publish(key, *added);
        return added;
    }

    /// Sequences in different `families` are never the same. Returns null if the sequence is new
    /// and the table is full.
    interned* intern(std::uint8_t family, std::span<const std::uint32_t> words) {
        std::uint64_t hash = 0;
        for (const std::uint32_t word : words) hash = std::rotl(hash * 0x9e3779b1U, 13) + word;
        // Where two hashes collide, the later sequence takes the next one.
        for (;; ++hash) {
            const record_key key =
                make_key(record_kind::words, std::uint64_t{family} << 32U | words.size(), hash);
            interned* const known = find<interned>(key);
            if (known == nullptr) return add_interned(key, words);
            if (__builtin_memcmp(known->words().data(), words.data(), words.size_bytes()) == 0)
                return known;
        }
    }

private:
    static constexpr std::size_t most_bytes = std::size_t{1} << 30U;
    static constexpr std::size_t bytes_per_bucket = 128;

    interned* add_interned(record_key key, std::span<const std::uint32_t> words) {
        interned* const added = add<interned>();
        append(words);
        if (is_full()) return nullptr;
        publish(key, *added);
        return added;
    }

    arena free_{{}};
};

} // namespace ctisel::inline v1::detail
