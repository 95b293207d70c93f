// Makes the tests that `tree_matcher` does, but reads the byte-code at compile time. That is
// quicker, but takes code for each rule, so it is only for tiny targets.
#pragma once

#include <cstddef>
#include <ctisel/select/matcher/decoded_test.hpp>
#include <ctisel/support/containers.hpp>
#include <utility>

namespace ctisel::inline v1::detail {

class unrolled_matcher {
public:
    template <class Tables, class Match>
    [[gnu::flatten]] static constexpr void try_rules(Match& match, std::size_t operation,
                                                     std::size_t type) {
        unroll<Tables::trees.size()>([&]<std::size_t Number>() {
            constexpr auto tree = Tables::trees[Number];
            constexpr std::size_t root = root_of<Tables>(Number);
            static_assert(tree.chunk == 0);
            if (operation == root && type == tree.type) walk<Tables, tree.offset>(match);
        });
    }

    template <class Tables, class Round>
    [[gnu::flatten]] static constexpr void try_chains(Round& round, std::size_t type) {
        unroll<Tables::type_count>([&]<std::size_t Type>() {
            constexpr std::size_t first = Tables::types[Type].first_chain;
            if (type != Type) return;
            unroll<Tables::types[Type].end_of_chains - first>(
                [&]<std::size_t Chain>() { round.try_chain(first + Chain); });
        });
    }

private:
    template <std::size_t Count>
    static constexpr void unroll(const auto& step) {
        [&]<std::size_t... Number>(std::index_sequence<Number...>) {
            (step.template operator()<Number>(), ...);
        }(std::make_index_sequence<Count>());
    }

    template <class Tables>
    static constexpr std::size_t root_of(std::size_t tree) {
        std::size_t operation = 0;
        while (Tables::operations[operation + 1].first_tree <= tree) ++operation;
        return operation;
    }

    template <class Tables, std::size_t Subtree>
    static constexpr auto tests_at = [] {
        bounded_list<decoded_test, most_unrolled_rules> tests{};
        for_each_test_at(Tables::chunks[0].code, Subtree,
                         [&](const decoded_test& each) { tests.push(each); });
        return tests;
    }();

    template <class Tables, std::size_t Subtree, class Match>
    static constexpr void walk(Match& match) {
        unroll<tests_at<Tables, Subtree>.size>([&]<std::size_t Number>() {
            constexpr decoded_test test = tests_at<Tables, Subtree>[Number];
            if constexpr (test.kind == test_kind::accept) {
                offer<Tables, test.argument>(match);
            } else if constexpr (test.shape == no_shape) {
                if (match.template passes<test.kind>(test.position, test.argument,
                                                     Tables::chunks[0]))
                    walk<Tables, test.subtree>(match);
            } else if (match.shape_at(edge{test.argument}, test.takes_volatile) == test.shape) {
                match.enter(test.position, edge{test.argument});
                walk<Tables, test.subtree>(match);
            }
        });
    }

    template <class Tables, std::size_t Rule, class Match>
    static constexpr void offer(Match& match) {
        constexpr pattern_view pattern = Tables::pattern_of(Rule);
        std::ptrdiff_t leaves_cost = 0;
        bool matches = true;
        unroll<pattern.priced_count()>([&]<std::size_t Leaf>() {
            constexpr leaf next = Tables::pattern_of(Rule).leaf_at(Leaf);
            constexpr auto wanted = Tables::goals[next.goal];
            matches = matches && match.add_leaf(leaves_cost, next.edge, wanted);
        });
        constexpr std::size_t slot = Tables::goals[pattern.goal()].slot;
        constexpr std::size_t last_position = pattern.entered_count();
        if (matches) match.offer(Rule, slot, last_position, leaves_cost);
    }
};

} // namespace ctisel::inline v1::detail
