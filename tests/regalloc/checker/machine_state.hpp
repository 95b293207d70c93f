// What the allocation checker knows at one point: which values each register and stack cell holds.
#pragma once

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <set>
#include <stdexcept>
#include <tuple>
#include <vector>

namespace checker {

inline void require(bool condition, const char* complaint) {
    if (!condition) throw std::runtime_error(complaint);
}

using value_id = std::uint32_t;

/// Register units, or bytes from the stack pointer that the function was entered with.
struct place {
    bool is_memory = false;
    std::int64_t first = 0;
    std::int64_t size = 1;
    unsigned parts = 1; ///< A joined register is followed part by part, in memory too.

    place part(unsigned index) const {
        return {is_memory, first + index * size / parts, size / parts};
    }
    bool overlaps(const place& other) const {
        return is_memory == other.is_memory && first < other.first + other.size &&
               other.first < first + size;
    }
    /// Whether reading `start` reads the start of this place and nothing else.
    bool starts_with(const place& start) const {
        return is_memory == start.is_memory && first == start.first && size >= start.size;
    }
    auto operator<=>(const place&) const = default;
};

/// A place holds the low `bits` of one part of a value.
struct fact {
    value_id value = 0;
    unsigned part = 0;
    place where;
    unsigned bits = 0;

    auto operator<=>(const fact&) const = default;
};

struct machine_state {
    std::vector<fact> facts;
    std::set<value_id> undefined; ///< Any place will do for these.
    std::int64_t stack_pointer = 0;
    std::int64_t lowest_touched = 0;
    std::uint32_t spoilt_flags = 0;

    bool holds_part(const place& where, value_id value, unsigned part, unsigned bits) const {
        return undefined.contains(value) || std::ranges::any_of(facts, [&](const fact& each) {
                   return each.value == value && each.part == part &&
                          each.where.starts_with(where) && each.bits >= bits;
               });
    }

    bool holds(const place& where, value_id value, unsigned bits) const {
        for (unsigned part = 0; part < where.parts; ++part) {
            if (!holds_part(where.part(part), value, part, bits / where.parts)) return false;
        }
        return true;
    }

    void destroy(const place& where) {
        std::erase_if(facts, [&](const fact& each) { return each.where.overlaps(where); });
    }

    void learn(const place& where, value_id value, unsigned bits) {
        for (unsigned part = 0; part < where.parts; ++part)
            facts.push_back({value, part, where.part(part), bits / where.parts});
    }

    /// A loop defines a value anew, which makes its older copies stale.
    void define(const place& where, value_id value, unsigned bits) {
        std::erase_if(facts, [&](const fact& each) { return each.value == value; });
        learn(where, value, bits);
    }

    void move(const place& to, const place& from, unsigned bits) {
        std::vector<fact> moved;
        for (unsigned part = 0; part < to.parts; ++part) {
            for (const fact& each : facts) {
                if (each.where.starts_with(from.part(part)))
                    moved.push_back({each.value, each.part, to.part(part),
                                     std::min(each.bits, bits / to.parts)});
            }
        }
        destroy(to);
        facts.insert(facts.end(), moved.begin(), moved.end());
    }

    /// Keeps what is also true in `other`. True if that changed anything.
    bool meet(machine_state other) {
        require(stack_pointer == other.stack_pointer, "paths disagree about the stack pointer");
        const auto subject = [](const fact& it) {
            return std::tie(it.value, it.part, it.where.is_memory, it.where.first);
        };
        normalise();
        other.normalise();
        machine_state both{{},
                           {},
                           stack_pointer,
                           std::max(lowest_touched, other.lowest_touched),
                           spoilt_flags | other.spoilt_flags};
        for (const fact& each : facts) {
            if (other.undefined.contains(each.value)) both.facts.push_back(each);
            for (const fact& match :
                 std::ranges::equal_range(other.facts, subject(each), {}, subject))
                both.facts.push_back({each.value, each.part, std::min(each.where, match.where),
                                      std::min(each.bits, match.bits)});
        }
        for (const fact& each : other.facts) {
            if (undefined.contains(each.value)) both.facts.push_back(each);
        }
        std::ranges::set_intersection(undefined, other.undefined,
                                      std::inserter(both.undefined, both.undefined.end()));
        both.normalise();
        const bool is_changed = both != *this;
        *this = std::move(both);
        return is_changed;
    }

    void normalise() {
        std::erase_if(facts, [&](const fact& each) { return undefined.contains(each.value); });
        std::ranges::sort(facts);
        facts.erase(std::unique(facts.begin(), facts.end()), facts.end());
    }

    bool operator==(const machine_state&) const = default;
};

} // namespace checker
