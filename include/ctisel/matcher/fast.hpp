// The fast form: templates expand the same byte-code into straight-line tests. Each test reaches
// `Match` as a constant, so the optimiser keeps only its own case.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/matcher/bytecode.hpp>
#include <utility>

namespace ctisel::detail {

/// Where the tests at one level of a tree start.
struct sibling_offsets {
    std::size_t offsets[rules_per_chunk];
    std::size_t count;
};

constexpr sibling_offsets find_siblings(const std::uint8_t* chunk, std::size_t begin,
                                        std::size_t end) {
    sibling_offsets found{};
    for (byte_reader code(chunk + begin); code.where() != chunk + end;) {
        found.offsets[found.count++] = static_cast<std::size_t>(code.where() - chunk);
        code.skip(read_test(code).subtree_size);
    }
    return found;
}

struct located_test : test {
    std::size_t subtree; ///< Its offset.
};

constexpr located_test test_at(const std::uint8_t* chunk, std::size_t offset) {
    byte_reader code(chunk + offset);
    const test found = read_test(code);
    return {found, static_cast<std::size_t>(code.where() - chunk)};
}

template <class Tables, class Match>
struct expanded_trees {
    template <std::size_t Root>
    static constexpr void run_root(Match& match) {
        constexpr std::size_t first = Tables::roots[Root].first_tree;
        run_trees<first>(match,
                         std::make_index_sequence<Tables::roots[Root + 1].first_tree - first>());
    }

    template <std::size_t First, std::size_t... Next>
    [[gnu::always_inline]] static constexpr void run_trees([[maybe_unused]] Match& match,
                                                           std::index_sequence<Next...> /*trees*/) {
        (run_tree<First + Next>(match), ...);
    }

    template <std::size_t Number>
    [[gnu::always_inline]] static constexpr void run_tree(Match& match) {
        constexpr auto tree = Tables::trees[Number];
        if (match.tree_type() == tree.type)
            run_level<tree.chunk, tree.span.begin, tree.span.end>(
                match, level_of<tree.chunk, tree.span.begin, tree.span.end>());
    }

    template <std::size_t Chunk, std::size_t Begin, std::size_t End>
    static constexpr sibling_offsets siblings = find_siblings(Tables::chunks[Chunk], Begin, End);

    template <std::size_t Chunk, std::size_t Begin, std::size_t End>
    using level_of = std::make_index_sequence<siblings<Chunk, Begin, End>.count>;

    template <std::size_t Chunk, std::size_t Begin, std::size_t End, std::size_t... Sibling>
    [[gnu::always_inline]] static constexpr void
    run_level(Match& match, std::index_sequence<Sibling...> /*level*/) {
        (run_test<Chunk, siblings<Chunk, Begin, End>.offsets[Sibling]>(match), ...);
    }

    template <std::size_t Chunk, std::size_t Offset>
    [[gnu::always_inline]] static constexpr void run_test(Match& match) {
        constexpr located_test at = test_at(Tables::chunks[Chunk], Offset);
        if constexpr (at.kind == test_kind::accept) {
            constexpr auto rule = static_cast<rule_id>(Chunk * rules_per_chunk + at.a);
            offer<rule>(match, std::make_index_sequence<header<rule>.priced_count>());
        } else if (match.template passes<at.kind>(at.position, at.a, at.b, Tables::chunks[Chunk])) {
            constexpr std::size_t end = at.subtree + at.subtree_size;
            run_level<Chunk, at.subtree, end>(match, level_of<Chunk, at.subtree, end>());
        }
    }

    template <rule_id Rule>
    static constexpr rule_header header = Tables::header_of(Rule);

    template <rule_id Rule, std::size_t... Leaf>
    [[gnu::always_inline]] static constexpr void offer(Match& match,
                                                       std::index_sequence<Leaf...> /*leaves*/) {
        std::int32_t leaves_cost = 0;
        if ((match.add_leaf(leaves_cost, header<Rule>.leaves[2 * Leaf],
                            header<Rule>.leaves[2 * Leaf + 1]) &&
             ...))
            match.offer(Rule, header<Rule>, leaves_cost);
    }

    template <class Roots>
    struct dispatch;

    template <std::size_t... Root>
    struct dispatch<std::index_sequence<Root...>> {
        static constexpr void (*functions[sizeof...(Root)])(Match&) = {&run_root<Root>...};
    };
};

} // namespace ctisel::detail

namespace ctisel::matcher {

/// Selects the same code as `compact`, sooner, at the price of a larger program and a longer
/// build. Use it in one translation unit.
struct fast {
    template <class Tables, class Match>
    static constexpr void run(std::size_t root, Match& match) {
        using trees = detail::expanded_trees<Tables, Match>;
        trees::template dispatch<std::make_index_sequence<Tables::root_count>>::functions[root](
            match);
    }
};

} // namespace ctisel::matcher
