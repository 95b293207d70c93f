// A small interpreter that walks the decision trees' byte-code.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/select/choices.hpp>
#include <ctisel/select/matcher/bytecode.hpp>

namespace ctisel::inline v1::detail {

struct tree_matcher {
    /// Offers `match` every rule of an operation and a type that fits its node.
    template <class Tables, class Match>
    static constexpr void try_rules(Match& match, std::size_t operation, std::size_t type) {
        for (std::size_t i = Tables::operations[operation].first_tree;
             i < Tables::operations[operation + 1].first_tree; ++i) {
            const auto& tree = Tables::trees[i];
            // An operation's trees are sorted by type.
            if (tree.type > type) return;
            if (tree.type == type)
                walk<Tables>(match, Tables::chunks.size() == 1 ? 0 : tree.chunk, tree.offset);
        }
    }

    /// Offers `round` each chain rule of a type.
    template <class Tables, class Round>
    static constexpr void try_chains(Round& round, std::size_t type) {
        const std::size_t end = Tables::types[type].end_of_chains;
        for (std::size_t rule = Tables::types[type].first_chain; rule != end; ++rule)
            round.try_chain(rule);
    }

private:
    /// Runs a tree, given the offset of its size.
    template <class Tables, class Match>
    static constexpr void walk(Match& match, std::size_t chunk_number, std::size_t offset) {
        const chunk_view chunk = Tables::chunks[chunk_number];
        byte_reader code(chunk.code + offset);
        const std::size_t size = code.number();
        for (const std::uint8_t* const end = code.where() + size; code.where() != end;) {
            const std::uint8_t first = code.byte();
            if (is_at_least(first, test_kind::accept)) {
                const std::size_t rule = first % rules_per_chunk;
                offer<Tables>(match, chunk_number * rules_per_chunk + rule,
                              pattern_in(chunk, rule));
            } else if (!is_at_least(first, test_kind::or_else) ||
                       test_kind{first} == test_kind::enter_volatile) {
                run_cases(match, first, code, end);
            } else {
                // An `or_else` is reached only after an earlier case has passed.
                const bool is_guard = is_at_least(first, test_kind::range);
                if (!is_guard) code.two_bytes();
                const bool passes = is_guard && match.passes(read_guard(first, code), chunk);
                const std::size_t subtree = code.number();
                if (!passes) code.skip(subtree);
            }
        }
    }

    /// Leaves `code` in the subtree of the case that passes, or else after the last.
    template <class Match>
    static constexpr void run_cases(Match& match, std::uint8_t first, byte_reader& code,
                                    const std::uint8_t* end) {
        const bool takes_volatile = first > position_mask;
        const std::size_t position = takes_volatile ? code.byte() : first;
        const edge operand = code.byte();
        for (const std::size_t shape = match.shape_at(operand, takes_volatile);; code.skip(1)) {
            const bool passes = code.two_bytes() == shape;
            const std::size_t subtree = code.number();
            if (passes) return match.enter(position, operand);
            code.skip(subtree);
            if (code.where() == end || *code.where() != first_byte_of(test_kind::or_else, position))
                return;
        }
    }

    template <class Tables, class Match>
    static constexpr void offer(Match& match, std::size_t rule, pattern_view pattern) {
        const std::size_t slot = Tables::goals[pattern.goal()].slot;
        const choice offered = match.price(static_cast<rule_id>(rule), pattern.entered_count());
        if (!pattern.has_form_leaves() && !match.may_win(slot, offered)) return;
        std::ptrdiff_t leaves_cost = 0;
        for (std::size_t i = 0, count = pattern.priced_count(); i < count; ++i) {
            const leaf next = pattern.leaf_at(i);
            if (!match.add_leaf(leaves_cost, next.edge, Tables::goals[next.goal])) return;
        }
        match.offer(slot, plus_cost(offered, leaves_cost));
    }
};

} // namespace ctisel::inline v1::detail
