// The memory in which the selector keeps what it has worked out, from one call to the next.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/model/features.hpp>
#include <ctisel/select/cache/constant_classes.hpp>
#include <ctisel/select/cache/record_table.hpp>
#include <span>

namespace ctisel::inline v1 {
namespace detail {

template <class Tables>
class item_finder;
template <class Tables>
class recent_labels;
class user_set;

/// A hash table whose entries' type depends on the target.
struct untyped_table {
    void* entries = nullptr;
    std::size_t offset_mask = 0; ///< It turns a hash into the offset of an entry, in bytes.
};

/// It points to itself, so that no linker can merge those of two targets.
template <class Tables>
inline constexpr const void* identity_of = static_cast<const void*>(&identity_of<Tables>);

class cache_contents {
public:
    record_table records;
    untyped_table recent;
    constant_classes classes;
    const user_set* slot_users = nullptr; ///< By type, and then by slot.
    std::uint32_t view_count = 0;

    explicit cache_contents(std::span<std::byte> memory) : memory_(memory) {}

    /// Starts afresh, unless the contents are for the same target, features and costs. Costs that
    /// `may_change` are compared by value. Returns false if not even the target's items fit.
    template <class Tables>
    bool prepare(feature_set features, const std::uint16_t* costs, bool may_change) {
        const purpose wanted{identity_of<Tables>, features, may_change ? nullptr : costs};
        if (wanted != purpose_ || (may_change && is_usable_ && !has_costs<Tables>(costs)))
            [[unlikely]]
            restart<Tables>(wanted, {costs, may_change ? Tables::rule_count : 0});
        return is_usable_;
    }

    void forget() { *this = cache_contents(memory_); }
    std::size_t bytes_used() const {
        return purpose_.target == nullptr ? 0 : memory_.size() - records.bytes_left();
    }

private:
    struct purpose {
        const void* target = nullptr;
        feature_set features{};
        const std::uint16_t* declared_costs = nullptr;

        friend bool operator==(const purpose&, const purpose&) = default;
    };

    /// It has no early exit, so that the compiler can use vector instructions.
    template <class Tables>
    bool has_costs(const std::uint16_t* costs) const {
        std::uint16_t differences = 0;
        for (std::size_t i = 0; i != Tables::rule_count; ++i)
            differences |= static_cast<std::uint16_t>(costs[i] ^ own_costs_[i]);
        return differences == 0;
    }

    template <class Tables>
    [[gnu::noinline]] void restart(const purpose& wanted, std::span<const std::uint16_t> costs) {
        forget();
        purpose_ = wanted;
        records.reset(memory_);
        own_costs_ = records.append(costs);
        if (!records.is_full()) slot_users = item_finder<Tables>(records, classes).run();
        if (!records.is_full())
            recent = recent_labels<Tables>::make(records.memory(), memory_.size());
        is_usable_ = !records.is_full();
    }

    std::span<std::byte> memory_;
    purpose purpose_;
    const std::uint16_t* own_costs_ = nullptr;
    bool is_usable_ = false;
};

struct cache_access {
    static cache_contents& contents_of(auto& cache) { return cache.contents_; }
};

} // namespace detail

/// It takes any bytes, cleared or not, which must outlive it. One thread may use it at a time. It
/// serves one target, objective, feature set and table of costs, and starts afresh when it is given
/// another.
class selection_cache {
public:
    explicit selection_cache(std::span<std::byte> memory) : contents_(memory) {}
    /// A copy would write into the same bytes.
    selection_cache(const selection_cache&) = delete;
    selection_cache& operator=(const selection_cache&) = delete;
    ~selection_cache() = default;

    /// A full cache still answers what it knows, and learns nothing more.
    bool is_full() const { return contents_.records.is_full(); }
    std::size_t bytes_used() const { return contents_.bytes_used(); }
    void clear() { contents_.forget(); }

private:
    friend detail::cache_access;

    detail::cache_contents contents_;
};

} // namespace ctisel::inline v1
