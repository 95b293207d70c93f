// The fast form: templates expand the same byte-code into a function for each operation and type.
// Each test reaches `Match` as a constant, so the optimiser keeps only its own case.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <ctisel/matcher/compact.hpp>
#include <ctisel/matcher/expression.hpp>
#include <ctisel/matcher/plan.hpp>
#include <type_traits>
#include <utility>

namespace ctisel::detail {

template <std::size_t Value>
using known = std::integral_constant<std::size_t, Value>;

/// Has the compiler work a value out, so that the optimiser need not.
template <auto Value>
inline constexpr auto constant = Value;

/// Where the tests at one level of a tree start.
struct sibling_offsets {
    std::size_t offsets[rules_per_chunk];
    std::size_t count;
};

/// They end at `end` or at a `leave`, whichever is first.
constexpr sibling_offsets find_siblings(const std::uint8_t* code, std::size_t at, std::size_t end) {
    sibling_offsets found{};
    while (at != end && test_kind{code[at]} != test_kind::leave) {
        found.offsets[found.count++] = at;
        const test_kind kind{code[at]};
        at = kind == test_kind::accept           ? at + short_test_size
             : kind <= test_kind::enter_volatile ? case_table{code + at}.end()
                                                 : guard{code + at}.end();
    }
    return found;
}

template <class Tables, class Match, std::size_t Chunk>
struct expanded_tests {
    static constexpr const chunk_view& chunk = Tables::chunks[Chunk];

    template <std::size_t Begin, std::size_t End = 0>
    static constexpr sibling_offsets siblings = find_siblings(chunk.code, Begin, End);

    template <std::size_t Begin, std::size_t End = 0>
    using level = std::make_index_sequence<siblings<Begin, End>.count>;

    template <std::size_t Begin, std::size_t End = 0, std::size_t... Sibling>
    [[gnu::always_inline]] static constexpr void run(Match& match,
                                                     std::index_sequence<Sibling...> /*level*/) {
        (run_test<siblings<Begin, End>.offsets[Sibling]>(match), ...);
    }

private:
    template <std::size_t Offset>
    [[gnu::always_inline]] static constexpr void run_test(Match& match) {
        constexpr const std::uint8_t* test = chunk.code + Offset;
        if constexpr (test_kind{test[0]} == test_kind::accept) {
            offer<test[1]>(match,
                           std::make_index_sequence<pattern_in(chunk, test[1]).priced_count()>());
        } else if constexpr (test_kind{test[0]} <= test_kind::enter_volatile) {
            run_cases<Offset>(match, std::make_index_sequence<case_table{test}.count()>());
        } else {
            constexpr std::size_t begin = Offset + guard::size;
            constexpr std::size_t end = guard{test}.end();
            if (passes<guard{test}.kind(), guard{test}.position(), guard{test}.argument()>(match))
                run<begin, end>(match, level<begin, end>());
        }
    }

    template <test_kind Kind, std::size_t Position, std::size_t Argument>
    [[gnu::always_inline]] static constexpr bool passes(Match& match) {
        if constexpr (Kind == test_kind::expression) {
            return expanded_expression<Tables, Chunk, Argument>::evaluate(match.at) != 0;
        } else {
            return match.template passes<Kind>(Position, Argument, chunk);
        }
    }

    template <std::size_t Offset, std::size_t... Case>
    [[gnu::always_inline]] static constexpr void run_cases(Match& match,
                                                           std::index_sequence<Case...> /*cases*/) {
        constexpr case_table cases{chunk.code + Offset};
        constexpr edge operand = cases.operand();
        constexpr bool takes_volatile = cases.takes_volatile();
        const std::size_t shape = match.shape_at(operand, takes_volatile);
        static_cast<void>(((shape == constant<cases.shape(Case)> &&
                            (match.enter(constant<cases.position()>, operand),
                             run<cases.begin(Case)>(match, level<cases.begin(Case)>()), true)) ||
                           ...));
    }

    template <std::size_t Rule, std::size_t... Leaf>
    [[gnu::always_inline]] static constexpr void offer(Match& match,
                                                       std::index_sequence<Leaf...> /*leaves*/) {
        constexpr pattern_view pattern = pattern_in(chunk, Rule);
        std::int32_t leaves_cost = 0;
        if ((match.add_leaf(leaves_cost, constant<pattern.leaf_at(Leaf).edge>,
                            constant<Tables::goals[pattern.leaf_at(Leaf).goal]>) &&
             ...))
            match.offer(Chunk * rules_per_chunk + Rule,
                        constant<Tables::goals[pattern.goal()].slot>,
                        constant<pattern.entered_count()>, leaves_cost);
    }
};

/// For each shape, the function that labels its nodes.
template <class Labeller>
struct expanded_labellers {
    using workspace = typename Labeller::workspace;
    using tables = typename workspace::tables;
    using node = typename Labeller::node;
    using state = typename Labeller::state;
    using function = void (*)(workspace&, node, state&);

    template <std::size_t Operation, std::size_t Type>
    [[gnu::flatten]] static constexpr void label(workspace& work, node at, state& own) {
        if constexpr (tables::operations[Operation].is_one_value) {
            Labeller::label_value(work, at, own, known<Operation>(), known<Type>());
        } else {
            Labeller::label_whole(work, at, own, known<Operation>(), known<Type>());
        }
    }

    template <std::size_t... Tree>
    static constexpr auto list(std::index_sequence<Tree...> /*trees*/) {
        constexpr const auto& planned = plan_of<typename tables::target>.trees;
        const function by_tree[] = {&label<planned.items[Tree].root, planned.items[Tree].type>...,
                                    nullptr};
        std::array<function, tables::operation_count * tables::type_count> by_shape{};
        function* entries = by_shape.data();
        for (std::size_t i = 0; i != tables::operation_count * tables::type_count; ++i)
            entries[i] = &Labeller::label_any;
        for (std::size_t tree = 0; tree != planned.size; ++tree) {
            const std::size_t operation = planned.items[tree].root;
            if (tables::operations[operation].is_given) continue;
            // With no declared result, as for a call, the node's type has no bearing.
            const std::size_t count =
                tables::operations[operation].result_count == 0 ? tables::type_count : 1;
            for (std::size_t i = 0; i != count; ++i)
                entries[tables::shape_of(operation, planned.items[tree].type + i)] = by_tree[tree];
        }
        return by_shape;
    }
};

template <class Labeller>
inline constexpr auto labellers_by_shape = expanded_labellers<Labeller>::list(
    std::make_index_sequence<Labeller::workspace::tables::trees.size()>());

} // namespace ctisel::detail

namespace ctisel::matcher {

/// Selects the same code as `compact`, sooner, at the price of a larger program and a longer
/// build. Use it in one translation unit.
struct fast {
    static constexpr bool is_expanded = true;

    template <class Labeller>
    static constexpr void label(typename Labeller::workspace& work, typename Labeller::node at,
                                typename Labeller::state& own) {
        const std::size_t shape = Labeller::workspace::tables::shape_of(own.operation, own.type);
        detail::labellers_by_shape<Labeller>[shape](work, at, own);
    }

    template <class Tables, class Match, std::size_t Operation, std::size_t Type>
    [[gnu::always_inline]] static constexpr void
    try_rules(Match& match, detail::known<Operation> /*operation*/, detail::known<Type> /*type*/) {
        constexpr std::size_t first = Tables::operations[Operation].first_tree;
        constexpr std::size_t count = Tables::operations[Operation + 1].first_tree - first;
        run_trees<Tables, Type, first>(match, std::make_index_sequence<count>());
    }
    /// A shape that has no function has no rules.
    template <class Tables, class Match>
    static constexpr void try_rules(Match& /*match*/, std::size_t /*operation*/,
                                    std::size_t /*type*/) {}

    template <class Tables, class Round, std::size_t Type>
    [[gnu::always_inline]] static constexpr void try_chains(Round& round,
                                                            detail::known<Type> /*type*/) {
        constexpr std::size_t first = Tables::types[Type].first_chain;
        constexpr std::size_t count = Tables::types[Type].end_of_chains - first;
        if constexpr (count > most_expanded_chains) {
            compact::try_chains<Tables>(round, Type);
        } else {
            run_chains<first>(round, std::make_index_sequence<count>());
        }
    }
    template <class Tables, class Round>
    static constexpr void try_chains(Round& round, std::size_t type) {
        compact::try_chains<Tables>(round, type);
    }

private:
    /// Conversions grow as the square of a type's classes.
    static constexpr std::size_t most_expanded_chains = 64;

    template <class Tables, std::size_t Type, std::size_t First, class Match, std::size_t... Next>
    [[gnu::always_inline]] static constexpr void run_trees(Match& match,
                                                           std::index_sequence<Next...> /*trees*/) {
        (run_tree<Tables, Type, First + Next>(match), ...);
    }

    template <class Tables, std::size_t Type, std::size_t Number, class Match>
    [[gnu::always_inline]] static constexpr void run_tree([[maybe_unused]] Match& match) {
        constexpr auto tree = Tables::trees[Number];
        if constexpr (tree.type == Type) {
            using tests = detail::expanded_tests<Tables, Match, tree.chunk>;
            tests::template run<tree.offset>(match, typename tests::template level<tree.offset>());
        }
    }

    template <std::size_t First, class Round, std::size_t... Next>
    [[gnu::always_inline]] static constexpr void
    run_chains([[maybe_unused]] Round& round, std::index_sequence<Next...> /*chains*/) {
        (round.try_chain(First + Next), ...);
    }
};

} // namespace ctisel::matcher
