// The fast form: templates expand the same byte-code into a function for each operation and type.
// Each test reaches `Match` as a constant, so the optimiser keeps only its own case.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <ctisel/select/matcher/compact.hpp>
#include <ctisel/select/matcher/decoded_test.hpp>
#include <ctisel/select/matcher/expression.hpp>
#include <ctisel/select/matcher/traits.hpp>
#include <type_traits>
#include <utility>

namespace ctisel::inline v1::detail {

template <std::size_t Value>
using known = std::integral_constant<std::size_t, Value>;

/// Forces a value to be computed in the front end, so that the optimiser need not do it.
template <auto Value>
inline constexpr auto constant = Value;

/// Patterns that look into more nodes are rare, and have many ways to commute. So they are left to
/// the interpreter.
inline constexpr std::size_t most_expanded_positions = 5;

template <class Tables, class Match>
[[gnu::noinline]] constexpr void interpret(Match& match, std::size_t chunk, std::size_t subtree) {
    matcher::compact::walk<Tables>(match, chunk, subtree);
}

template <class Tables, std::size_t Chunk, std::size_t Subtree>
inline constexpr test_level level_of = level_at(Tables::chunks[Chunk].code, Subtree);

/// Runs the subtree whose size is at an offset. GCC optimises every function here before it inlines
/// it, so each further layer of calls would lengthen the build.
template <class Tables, std::size_t Chunk, std::size_t Subtree,
          class = std::make_index_sequence<level_of<Tables, Chunk, Subtree>.size>>
struct expanded_tests;

template <class Tables, std::size_t Chunk, std::size_t Subtree, std::size_t... Test>
struct expanded_tests<Tables, Chunk, Subtree, std::index_sequence<Test...>> {
    template <class Match>
    [[gnu::always_inline]] static constexpr void run(Match& match) {
        std::size_t shape = no_shape;
        (run_test<Test>(match, shape), ...);
    }

private:
    static constexpr const chunk_view& chunk = Tables::chunks[Chunk];

    /// `shape` is that of the latest `enter`, until one of its cases has passed.
    template <std::size_t Number, class Match>
    [[gnu::always_inline]] static constexpr void run_test(Match& match,
                                                          [[maybe_unused]] std::size_t& shape) {
        constexpr decoded_test test = level_of<Tables, Chunk, Subtree>.items[Number];
        if constexpr (test.kind == test_kind::accept) {
            offer<test.argument>(
                match, std::make_index_sequence<pattern_in(chunk, test.argument).priced_count()>());
        } else if constexpr (test.shape == no_shape) {
            if (passes<test.kind, test.position, test.argument>(match))
                expanded_tests<Tables, Chunk, test.subtree>::run(match);
        } else {
            constexpr auto operand = static_cast<edge>(test.argument);
            if constexpr (test.kind != test_kind::or_else)
                shape = match.shape_at(operand, test.kind == test_kind::enter_volatile);
            if (shape != test.shape) return;
            shape = no_shape;
            match.enter(test.position, operand);
            if constexpr (test.position <= most_expanded_positions) {
                expanded_tests<Tables, Chunk, test.subtree>::run(match);
            } else {
                interpret<Tables>(match, Chunk, test.subtree);
            }
        }
    }

    template <test_kind Kind, std::size_t Position, std::size_t Argument, class Match>
    [[gnu::always_inline]] static constexpr bool passes(Match& match) {
        if constexpr (Kind == test_kind::expression) {
            return expanded_expression<Tables, Chunk, Argument>::evaluate(match.at) != 0;
        } else {
            return match.template passes<Kind>(Position, Argument, chunk);
        }
    }

    template <std::size_t Rule, class Match, std::size_t... Leaf>
    [[gnu::always_inline]] static constexpr void offer(Match& match,
                                                       std::index_sequence<Leaf...> /*leaves*/) {
        constexpr pattern_view pattern = pattern_in(chunk, Rule);
        std::ptrdiff_t leaves_cost = 0;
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

    static constexpr std::uint32_t slots_offered(std::size_t operation, std::size_t type) {
        std::uint32_t slots = 0;
        for (std::size_t i = tables::operations[operation].first_tree;
             i != tables::operations[operation + 1].first_tree; ++i) {
            const planned_tree& tree = plan_of<typename tables::target>.trees.items[i];
            for (std::size_t rule = tree.first; tree.type == type && rule != tree.last; ++rule)
                slots |= 1U << tables::goals[tables::pattern_of(rule).goal()].slot;
        }
        return slots;
    }

    template <std::size_t Operation, std::size_t Type>
    [[gnu::flatten]] static constexpr void label(workspace& work, node at, state& own) {
        if constexpr (tables::operations[Operation].is_given) {
            Labeller::label_predefined(work, at, own, known<Operation>(), known<Type>());
        } else if constexpr (tables::operations[Operation].is_one_value) {
            Labeller::label_value(work, at, own, known<Operation>(), known<Type>(),
                                  known<slots_offered(Operation, Type)>());
        } else {
            Labeller::label_whole(work, at, own, known<Operation>(), known<Type>());
        }
    }

    /// The function for the shape of a leaf, unless a tree replaces it. Those shapes come first.
    template <std::size_t Shape>
    static constexpr function for_leaf() {
        constexpr std::size_t operation = Shape / tables::type_count;
        constexpr std::size_t type = Shape % tables::type_count;
        if constexpr (tables::operations[operation].is_given &&
                      tables::types[type].for_phis != absent) {
            return &label<operation, type>;
        } else {
            const bool is_target = operation == label_leaf && !tables::has_rules(label_leaf);
            return is_target ? &Labeller::label_target : &Labeller::label_any;
        }
    }

    template <std::size_t... Tree, std::size_t... Leaf>
    static constexpr auto list(std::index_sequence<Tree...> /*trees*/,
                               std::index_sequence<Leaf...> /*leaves*/) {
        const function by_leaf[] = {for_leaf<Leaf>()...};
        constexpr const auto& planned = plan_of<typename tables::target>.trees;
        const function by_tree[] = {&label<planned.items[Tree].root, planned.items[Tree].type>...,
                                    nullptr};
        std::array<function, tables::operation_count * tables::type_count> by_shape{};
        function* entries = by_shape.data();
        for (std::size_t i = 0; i != tables::operation_count * tables::type_count; ++i)
            entries[i] = i < sizeof...(Leaf) ? by_leaf[i] : &Labeller::label_any;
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
    std::make_index_sequence<Labeller::workspace::tables::trees.size()>(),
    std::make_index_sequence<(phi_leaf + 1) * Labeller::workspace::tables::type_count>());

} // namespace ctisel::inline v1::detail

namespace ctisel::inline v1::matcher {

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
        if constexpr (tree.type == Type)
            detail::expanded_tests<Tables, tree.chunk, tree.offset>::run(match);
    }

    template <std::size_t First, class Round, std::size_t... Next>
    [[gnu::always_inline]] static constexpr void
    run_chains([[maybe_unused]] Round& round, std::index_sequence<Next...> /*chains*/) {
        (round.try_chain(First + Next), ...);
    }
};

} // namespace ctisel::inline v1::matcher
