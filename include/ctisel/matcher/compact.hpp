// The compact form: a small interpreter walks the trees' byte-code.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/matcher/bytecode.hpp>

namespace ctisel::matcher {

/// The default: the smallest program and the quickest build.
struct compact {
    /// Offers `match` every rule of a root that fits its node.
    template <class Tables, class Match>
    static constexpr void run(std::size_t root, Match& match) {
        for (std::size_t i = Tables::roots[root].first_tree; i < Tables::roots[root + 1].first_tree;
             ++i) {
            const auto& tree = Tables::trees[i];
            if (tree.type != match.tree_type()) continue;
            const std::uint8_t* chunk = Tables::chunks[tree.chunk];
            detail::byte_reader code(chunk + tree.span.begin);
            while (code.where() != chunk + tree.span.end) {
                const detail::test next = detail::read_test(code);
                if (next.kind == detail::test_kind::accept) {
                    offer(match, chunk, tree.chunk, next);
                } else if (!match.passes(next, chunk)) {
                    code.skip(next.subtree_size);
                }
            }
        }
    }

private:
    template <class Match>
    static constexpr void offer(Match& match, const std::uint8_t* chunk, std::size_t chunk_number,
                                const detail::test& accept) {
        detail::byte_reader record = detail::record_at(chunk, static_cast<std::size_t>(accept.a));
        const detail::rule_header header = detail::read_header(record);
        std::int32_t leaves_cost = 0;
        for (std::size_t i = 0; i < header.priced_count; ++i)
            if (!match.add_leaf(leaves_cost, header.leaves[2 * i], header.leaves[2 * i + 1]))
                return;
        match.offer(static_cast<detail::rule_id>(chunk_number * detail::rules_per_chunk + accept.a),
                    header, leaves_cost);
    }
};

} // namespace ctisel::matcher
