// The compact form: a small interpreter walks the trees' byte-code.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/select/matcher/bytecode.hpp>

namespace ctisel::inline v1::matcher {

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

    /// Runs a tree or a subtree, given the offset of its size.
    template <class Tables, class Match>
    static constexpr void walk(Match& match, std::size_t chunk_number, std::size_t offset) {
        using detail::test_kind;
        const detail::chunk_view chunk = Tables::chunks[chunk_number];
        detail::byte_reader code(chunk.code + offset);
        const std::size_t size = code.number();
        for (const std::uint8_t* const end = code.where() + size; code.where() != end;) {
            const std::uint8_t first = code.byte();
            if (detail::is_at_least(first, test_kind::accept)) {
                const std::size_t rule = first % detail::rules_per_chunk;
                offer<Tables>(match, chunk_number * detail::rules_per_chunk + rule,
                              detail::pattern_in(chunk, rule));
            } else if (!detail::is_at_least(first, test_kind::or_else) ||
                       test_kind{first} == test_kind::enter_volatile) {
                run_cases(match, first, code, end);
            } else {
                // An `or_else` is reached only after an earlier case has passed.
                const bool is_guard = detail::is_at_least(first, test_kind::range);
                if (!is_guard) code.two_bytes();
                const bool passes =
                    is_guard && match.passes(detail::read_guard(first, code), chunk);
                const std::size_t subtree = code.number();
                if (!passes) code.skip(subtree);
            }
        }
    }

private:
    /// Leaves `code` in the subtree of the case that passes, or else after the last.
    template <class Match>
    static constexpr void run_cases(Match& match, std::uint8_t first, detail::byte_reader& code,
                                    const std::uint8_t* end) {
        const bool takes_volatile = first > detail::position_mask;
        const std::size_t position = takes_volatile ? code.byte() : first;
        const detail::edge operand = code.byte();
        for (const std::size_t shape = match.shape_at(operand, takes_volatile);; code.skip(1)) {
            const bool passes = code.two_bytes() == shape;
            const std::size_t subtree = code.number();
            if (passes) return match.enter(position, operand);
            code.skip(subtree);
            if (code.where() == end ||
                *code.where() != detail::first_byte_of(detail::test_kind::or_else, position))
                return;
        }
    }

    template <class Tables, class Match>
    static constexpr void offer(Match& match, std::size_t rule, detail::pattern_view pattern) {
        std::ptrdiff_t leaves_cost = 0;
        for (std::size_t i = 0, count = pattern.priced_count(); i < count; ++i) {
            const detail::leaf next = pattern.leaf_at(i);
            if (!match.add_leaf(leaves_cost, next.edge, Tables::goals[next.goal])) return;
        }
        match.offer(static_cast<detail::rule_id>(rule), Tables::goals[pattern.goal()].slot,
                    pattern.entered_count(), leaves_cost);
    }
};

} // namespace ctisel::inline v1::matcher
