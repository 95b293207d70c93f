// Verdicts on random rules, reached by trying every rule on every value and feature set.
#pragma once

#include "random_rules.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <functional>
#include <map>
#include <vector>

namespace random_rules {

/// An IR value. A leaf is given in one place; an opaque node shows users only its registers.
struct value {
    kind is = kind::leaf;
    int payload = 0; ///< A constant's value, or a leaf's identity.
    place in = home;
    std::vector<value> operands;
    bool is_opaque = false;
};

/// Guards change only within 4 of zero and have a period of 24, so these stand for all of i8.
inline constexpr int farthest_constant = 28;
inline constexpr int unreachable = 1 << 20;
/// What a leaf costs, so that a cover that takes one twice pays twice, as in the selector.
inline constexpr int leaf_cost = 100;

inline bool meets(const condition& where, int number) {
    const auto bits = static_cast<unsigned>(number);
    const int measures[] = {
        0, number & 7, number % 3, std::countr_zero(bits), std::popcount(bits & 7U), number};
    const int measured = measures[static_cast<int>(where.of)];
    const bool outcomes[] = {
        measured == where.number, measured != where.number, measured < where.number,
        static_cast<unsigned>(measured) >= static_cast<unsigned>(where.number)};
    return where.of == measure::nothing || outcomes[static_cast<int>(where.is)];
}

inline bool admits(const guard& by, int number) {
    return number >= by.lowest && number <= by.highest && number % by.multiple == 0 &&
           meets(by.where, number) &&
           (by.members.empty() || std::ranges::count(by.members, number) != 0);
}

inline bool applies(const rule& tried, unsigned features) {
    return (tried.needs & ~features) == 0 && (tried.lacks & features) == 0;
}

struct binding {
    const tree* pattern;
    const value* to;
};
using bindings = std::map<int, binding>;

inline std::vector<bindings> matches(const tree& pattern, const value& at, const bindings& known,
                                     bool is_root = false) {
    if (pattern.is != kind::leaf && (pattern.is != at.is || (at.is_opaque && !is_root))) return {};
    if (pattern.is == kind::constant && !admits(pattern.admits, at.payload)) return {};
    if (pattern.operands.empty()) {
        bindings more = known;
        const auto [place, is_new] = more.insert({pattern.name, {&pattern, &at}});
        const value& first = *place->second.to;
        const bool is_same = first.is == pattern.is && at.is == pattern.is &&
                             first.payload == at.payload && first.in == at.in;
        return is_new || is_same ? std::vector{more} : std::vector<bindings>{};
    }
    if (pattern.is == kind::neg) return matches(pattern.operands[0], at.operands[0], known);
    std::vector<bindings> all;
    for (std::size_t first = 0; first < (pattern.is == kind::add ? 2U : 1U); ++first)
        for (const bindings& left : matches(pattern.operands[0], at.operands[first], known))
            for (const bindings& both : matches(pattern.operands[1], at.operands[1 - first], left))
                all.push_back(both);
    return all;
}

inline std::vector<bindings> matches(const rule& tried, const value& at) {
    std::vector<bindings> all = matches(tried.source, at, {}, true);
    if (tried.is_ordered)
        std::erase_if(all, [](const bindings& bound) {
            return bound.at(first_constant_name).to->payload >=
                   bound.at(first_constant_name + 1).to->payload;
        });
    return all;
}

inline value instantiate(const tree& pattern, const std::array<int, 2>& constants,
                         bool has_one_leaf) {
    value made{pattern.is, has_one_leaf ? 0 : pattern.name, pattern.in, {}};
    if (pattern.is == kind::constant)
        made.payload = constants.at(static_cast<std::size_t>(pattern.name - first_constant_name));
    for (const tree& operand : pattern.operands)
        made.operands.push_back(instantiate(operand, constants, has_one_leaf));
    return made;
}

inline void list_values(const tree& pattern, std::array<std::vector<int>, 2>& values) {
    for (const tree& operand : pattern.operands) list_values(operand, values);
    if (pattern.is != kind::constant) return;
    std::vector<int>& own = values.at(static_cast<std::size_t>(pattern.name - first_constant_name));
    own.clear();
    for (int number = -farthest_constant; number <= farthest_constant; ++number)
        if (admits(pattern.admits, number)) own.push_back(number);
}

/// Whether `holds` for some value that the rule matches, under some features that it applies with.
inline bool any_instance(const rule& of, const std::function<bool(const value&, unsigned)>& holds,
                         bool has_one_leaf = false) {
    std::array<std::vector<int>, 2> values{{{0}, {0}}};
    list_values(of.source, values);
    for (const int first : values[0]) {
        for (const int second : values[1]) {
            if (of.is_ordered && first >= second) continue;
            const value instance = instantiate(of.source, {first, second}, has_one_leaf);
            for (const unsigned features : feature_sets)
                if (applies(of, features) && holds(instance, features)) return true;
        }
    }
    return false;
}

using costs = std::array<int, place_count>;

struct labeller {
    const std::vector<rule>& rules;
    unsigned features;
    std::size_t objective;
    const rule* left_out = nullptr;

    /// Of a rule that is no chain rule.
    int cost_of(const rule& tried, const value& at) const {
        int best = unreachable;
        if (tried.source.is != at.is || !applies(tried, features)) return best;
        for (const bindings& bound : matches(tried, at)) {
            int total = tried.costs[objective];
            for (const auto& [name, each] : bound)
                if (each.pattern->is == kind::leaf)
                    total += seen_by_users(*each.to)[each.pattern->in];
            best = std::min(best, total);
        }
        return best;
    }

    costs label(const value& at) const {
        costs best{unreachable, unreachable, unreachable, unreachable};
        if (at.is == kind::leaf) best[at.in] = leaf_cost;
        for (const rule& tried : rules)
            if (&tried != left_out && at.is != kind::leaf)
                best[tried.gives] = std::min(best[tried.gives], cost_of(tried, at));
        return close(best);
    }

    costs seen_by_users(const value& at) const {
        costs best = label(at);
        if (at.is_opaque) best[mode] = unreachable;
        return close(best);
    }

    costs close(costs best) const {
        for (int round = 0; round < place_count; ++round) {
            best[home] = std::min(best[home], best[narrow]);
            best[narrow] = std::min(best[narrow], best[home] + 1);
            for (const rule& chain : rules)
                if (&chain != left_out && chain.source.is == kind::leaf && applies(chain, features))
                    best[chain.gives] =
                        std::min(best[chain.gives], best[chain.source.in] + chain.costs[objective]);
        }
        return best;
    }
};

/// Says whether the first rule wins a tie against the second.
using ranking = std::function<bool(std::size_t, std::size_t)>;

inline bool wins(const labeller& others, std::size_t own, const value& at,
                 const ranking& ranks_first) {
    const rule& tried = others.rules[own];
    const bool is_chain = tried.source.is == kind::leaf;
    if (is_chain && tried.source.in == tried.gives) return false;
    const int total =
        is_chain ? leaf_cost + tried.costs[others.objective] : others.cost_of(tried, at);
    const costs best = others.label(at);
    if (best[tried.gives] < total) return false;
    for (std::size_t i = 0; i < others.rules.size(); ++i) {
        const rule& other = others.rules[i];
        if (i == own || other.gives != tried.gives || !applies(other, others.features)) continue;
        if (other.source.is != kind::leaf) {
            if (others.cost_of(other, at) == total && ranks_first(i, own)) return false;
        } else if (best[other.source.in] + other.costs[others.objective] == total) {
            if (is_chain && other.source.in == tried.source.in
                    ? ranks_first(i, own)
                    : other.costs[others.objective] != 0 && other.priority > tried.priority)
                return false;
        }
    }
    return true;
}

inline bool can_win(const std::vector<rule>& rules, std::size_t own, const ranking& ranks_first) {
    return any_instance(rules[own], [&](const value& at, unsigned features) {
        return wins({rules, features, 0, &rules[own]}, own, at, ranks_first) ||
               wins({rules, features, 1, &rules[own]}, own, at, ranks_first);
    });
}

inline bool is_leaf_for_leaf(const bindings& bound) {
    return std::ranges::all_of(bound, [](const auto& each) {
        const binding& one = each.second;
        return one.pattern->is == one.to->is &&
               (one.to->is != kind::leaf || one.pattern->in == one.to->in);
    });
}

inline bool ties(const rule& a, const rule& b) {
    if (a.gives != b.gives || a.priority != b.priority || !std::ranges::equal(a.costs, b.costs))
        return false;
    const auto is_matched_by = [](const rule& other) {
        return [&other](const value& at, unsigned features) {
            return applies(other, features) &&
                   std::ranges::any_of(matches(other, at), is_leaf_for_leaf);
        };
    };
    return any_instance(a, is_matched_by(b), true) &&
           any_instance(a, std::not_fn(is_matched_by(b))) ==
               any_instance(b, std::not_fn(is_matched_by(a)));
}

inline bool has_free_cycle(const std::vector<rule>& rules) {
    for (const unsigned features : feature_sets) {
        for (const std::size_t objective : {0U, 1U}) {
            std::array<unsigned, place_count> leads_to{};
            for (int round = 0; round < place_count; ++round)
                for (const rule& chain : rules)
                    if (chain.source.is == kind::leaf && chain.costs[objective] == 0 &&
                        applies(chain, features))
                        leads_to[chain.source.in] |= leads_to[chain.gives] | 1U << chain.gives;
            for (unsigned from = 0; from < place_count; ++from)
                if (((leads_to[from] >> from) & 1U) != 0) return true;
        }
    }
    return false;
}

inline bool is_selectable(const std::vector<rule>& rules, const value& root, unsigned features) {
    return labeller{rules, features, 0}.label(root)[home] < unreachable;
}

/// Every tree of phis, constants and operations up to a depth, with each node also opaque.
inline std::vector<value> all_trees(int depth, const std::vector<int>& constants) {
    std::vector<value> all{value{}};
    for (const int number : constants) all.push_back({kind::constant, number, home, {}});
    if (depth == 0) return all;
    const std::vector<value> below = all_trees(depth - 1, constants);
    for (const bool is_opaque : {false, true}) {
        for (const value& left : below) {
            all.push_back({kind::neg, 0, home, {left}, is_opaque});
            for (value right : below) {
                if (right.is == kind::leaf) right.payload = depth;
                for (const kind binary : {kind::sub, kind::add})
                    all.push_back({binary, 0, home, {left, right}, is_opaque});
            }
        }
    }
    return all;
}

} // namespace random_rules
