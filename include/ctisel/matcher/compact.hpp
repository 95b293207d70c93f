// The compact form: a small interpreter walks the trees' byte-code.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/matcher/bytecode.hpp>

namespace ctisel::matcher {

/// The default: the smallest program and the quickest build.
struct compact {
    /// Whether rules are reduced and emitted by code of their own.
    static constexpr bool is_expanded = false;

    template <class Labeller>
    static constexpr void label(typename Labeller::workspace& work, typename Labeller::node at,
                                typename Labeller::state& own) {
        Labeller::label_any(work, at, own);
    }

    /// Offers `match` every rule of an operation and a type that fits its node.
    template <class Tables, class Match>
    static constexpr void try_rules(Match& match, std::size_t operation, std::size_t type) {
        for (std::size_t i = Tables::operations[operation].first_tree;
             i < Tables::operations[operation + 1].first_tree; ++i) {
            const auto& tree = Tables::trees[i];
            if (tree.type == type) walk<Tables>(match, tree.chunk, tree.offset);
        }
    }

    /// Offers `round` each chain rule of a type.
    template <class Tables, class Round>
    static constexpr void try_chains(Round& round, std::size_t type) {
        for (detail::rule_id rule = Tables::types[type].first_chain;
             rule != Tables::types[type].end_of_chains; ++rule)
            round.try_chain(rule);
    }

private:
    template <class Tables, class Match>
    static constexpr void walk(Match& match, std::size_t chunk_number, std::size_t offset) {
        using detail::test_kind;
        const detail::chunk_view chunk = Tables::chunks[chunk_number];
        std::size_t resume_at[Tables::summary.most_positions];
        for (const std::uint8_t* test = chunk.code + offset;;) {
            const test_kind kind{test[0]};
            if (kind == test_kind::accept) {
                offer<Tables>(match, chunk_number * detail::rules_per_chunk + test[1],
                              detail::pattern_in(chunk, test[1]));
                test += detail::short_test_size;
            } else if (kind == test_kind::leave) {
                if (test[1] == 0) return;
                test = chunk.code + resume_at[test[1]];
            } else if (kind <= test_kind::enter_volatile) {
                const detail::case_table cases{test};
                const std::size_t shape = match.shape_at(cases.operand(), cases.takes_volatile());
                std::size_t found = 0;
                while (found != cases.count() && cases.shape(found) != shape) ++found;
                if (found != cases.count()) {
                    resume_at[cases.position()] = cases.end();
                    match.enter(cases.position(), cases.operand());
                }
                test = chunk.code + cases.begin(found);
            } else {
                const detail::guard guard{test};
                test = match.passes(guard, chunk) ? test + detail::guard::size
                                                  : chunk.code + guard.end();
            }
        }
    }

    template <class Tables, class Match>
    static constexpr void offer(Match& match, std::size_t rule, detail::pattern_view pattern) {
        std::int32_t leaves_cost = 0;
        for (std::size_t i = 0, count = pattern.priced_count(); i < count; ++i) {
            const detail::leaf next = pattern.leaf_at(i);
            if (!match.add_leaf(leaves_cost, next.edge, Tables::goals[next.goal])) return;
        }
        match.offer(static_cast<detail::rule_id>(rule), Tables::goals[pattern.goal()].slot,
                    pattern.entered_count(), leaves_cost);
    }
};

} // namespace ctisel::matcher
