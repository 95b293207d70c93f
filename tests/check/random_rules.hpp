// Small random rule sets on i8, described without the library's model.
#pragma once

#include <cstddef>
#include <cstdint>
#include <random>
#include <vector>

namespace random_rules {

/// `home` is the default class, `narrow` a part of it, `apart` shares no register with them, and
/// `mode` is a nonterminal.
enum place : std::uint8_t { home, narrow, apart, mode, place_count };

/// `newer` implies `older`, and `rival` excludes it.
enum feature_bit : std::uint8_t { older = 1, newer = 2, rival = 4 };
inline constexpr unsigned feature_sets[] = {0, older, older | newer, rival};

enum class kind : std::uint8_t { leaf, constant, neg, sub, add };

/// What a `where` compares with its number: the constant's low three bits, its remainder by 3, its
/// trailing zeros, the ones among its low three bits, or the constant itself.
enum class measure : std::uint8_t {
    nothing,
    low_bits,
    remainder,
    trailing_zeros,
    low_ones,
    itself
};
enum class relation : std::uint8_t { equal, unequal, less, not_below };

struct condition {
    measure of = measure::nothing;
    relation is = relation::equal;
    int number = 0;
};

struct guard {
    int lowest = -128;
    int highest = 127;
    int multiple = 1;
    condition where;
    std::vector<int> members; ///< Unless empty, a `one_of`.
    bool is_literal = false;
};

struct tree {
    kind is = kind::leaf;
    int name = 0; ///< Of a leaf or a constant. Equal names are one value.
    place in = home;
    guard admits;
    std::vector<tree> operands;
};

struct rule {
    tree source;
    place gives = home;
    int costs[2] = {1, 1}; ///< Bytes, then cycles.
    int priority = 0;
    unsigned needs = 0;
    unsigned lacks = 0;
    bool is_ordered = false; ///< A `where` on the rule: its first constant is below its second.
};

inline constexpr int first_constant_name = 10;

class generator {
public:
    explicit generator(unsigned seed) : random_(seed) {}

    /// Most rules vary an earlier one, since unrelated rules seldom conflict.
    std::vector<rule> rules() {
        std::vector<rule> all;
        for (const kind basic : {kind::constant, kind::neg, kind::sub, kind::add})
            if (!one_in(5)) all.push_back(dress({shape(basic, 0)}));
        for (int count = between(2, 7); count != 0; --count) {
            if (!all.empty() && !one_in(3)) {
                all.push_back(dress(all[random_() % all.size()]));
            } else {
                all.push_back(dress({shape(static_cast<kind>(between(0, 4)), 2)}));
            }
        }
        return all;
    }

private:
    int between(int low, int high) {
        return low + static_cast<int>(random_() % static_cast<unsigned>(high - low + 1));
    }
    bool one_in(int count) { return between(1, count) == 1; }
    place any_place(place last) { return static_cast<place>(between(0, last)); }

    tree shape(kind root, int depth) {
        tree made;
        made.is = root;
        const int operand_count = root == kind::neg ? 1 : (root > kind::neg ? 2 : 0);
        for (int i = 0; i < operand_count; ++i) {
            const int last = depth == 0 ? 0 : (depth == 1 || one_in(2) ? 1 : 4);
            made.operands.push_back(shape(static_cast<kind>(between(0, last)), depth - 1));
        }
        return made;
    }

    guard any_guard(bool is_bounded) {
        guard made;
        if (is_bounded || one_in(2)) {
            made.lowest = between(-4, 2);
            made.highest = between(made.lowest, 4);
            if (one_in(8)) return {made.lowest, made.lowest, 1, {}, {}, true};
        } else if (one_in(2)) {
            (one_in(2) ? made.lowest : made.highest) = between(-1, 1);
        }
        if (one_in(3))
            made.where = {static_cast<measure>(between(1, 5)), static_cast<relation>(between(0, 3)),
                          between(0, 2)};
        if (one_in(5)) made.multiple = between(2, 3);
        if (one_in(8)) made.members = {between(-4, 4), between(-4, 4), between(-4, 4)};
        return made;
    }

    static void gather(tree& at, std::vector<tree*>& leaves, std::vector<tree*>& constants) {
        if (at.is == kind::constant && constants.size() == 2) at.is = kind::leaf;
        if (at.is == kind::leaf) leaves.push_back(&at);
        if (at.is == kind::constant) constants.push_back(&at);
        for (tree& operand : at.operands) gather(operand, leaves, constants);
    }

    rule dress(rule made) {
        if (made.source.operands.size() == 2 && one_in(4))
            std::swap(made.source.operands[0], made.source.operands[1]);
        if (made.source.is == kind::leaf || one_in(5)) made.gives = any_place(mode);
        std::vector<tree*> leaves;
        std::vector<tree*> constants;
        gather(made.source, leaves, constants);
        dress_leaves(leaves, made);
        dress_constants(constants, made);
        for (int& cost : made.costs)
            if (one_in(2)) cost = between(0, 3);
        if (one_in(4)) made.priority = between(-1, 1);
        if (one_in(2)) made.needs = one_in(2) ? 1U << between(0, 2) : 0;
        if (one_in(2)) made.lacks = one_in(2) ? 1U << between(0, 2) : 0;
        return made;
    }

    void dress_leaves(const std::vector<tree*>& leaves, const rule& made) {
        int name = 0;
        for (tree* leaf : leaves) {
            leaf->name = name++;
            if (made.source.is == kind::leaf || one_in(6)) leaf->in = any_place(mode);
            if (leaf->in == mode && made.gives == mode) leaf->in = home;
        }
        if (leaves.size() > 1 && one_in(8)) *leaves[1] = *leaves[0];
    }

    void dress_constants(const std::vector<tree*>& constants, rule& made) {
        int name = first_constant_name;
        for (tree* constant : constants) {
            constant->name = name++;
            constant->admits = any_guard(constants.size() == 2);
        }
        made.is_ordered = false;
        if (constants.size() < 2 || constants[0]->admits.is_literal ||
            constants[1]->admits.is_literal)
            return;
        if (one_in(6)) {
            *constants[1] = *constants[0];
        } else {
            made.is_ordered = one_in(4);
        }
    }

    std::mt19937 random_;
};

} // namespace random_rules
