// Puts the rules in normal form, from their byte-code. The part of a pattern below each position
// after the root is an item, as in an LR parser. A user can learn nothing about an operand but
// which items it matches and what they cost, and what its goals cost. So those are its view.
//
// An item has no guards but ranges. Every other guard is a question, which is asked anew at each
// node: its answer may depend on several nodes, on all the bits of a constant, or on a hook.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <ctisel/select/cache/constant_classes.hpp>
#include <ctisel/select/cache/record_table.hpp>
#include <ctisel/select/match.hpp>
#include <ctisel/select/matcher/decoded_test.hpp>
#include <span>

namespace ctisel::inline v1::detail {

enum word_family : std::uint8_t { item_words, view_words, choice_words };

/// Features are no question, since a cache is for one set of them.
constexpr bool is_question(test_kind kind) {
    return kind != test_kind::range && kind != test_kind::features;
}

/// An item is a sequence of checks, each of them one word. Its positions count from its own root.
struct item_check {
    enum kind_code : std::uint8_t {
        enter, ///< The operand at the edge has the shape, and becomes the next position.
        enter_volatile,
        range, ///< The latest position is a constant in the range of the next four words.
        leaf,  ///< The operand at the edge can be reduced to the goal.
    };

    kind_code kind;
    detail::edge edge;
    std::uint16_t argument;
};

using range_words = std::array<std::uint32_t, 4>;

/// The items of one shape, as a list.
struct item_list : record {
    struct link {
        record_offset item;
        record_offset next;
    };
    record_offset first;
};

struct question_list : record {
    const guard* first;
    std::size_t count;
};

/// Matches an item against the root of `against`. Gives its cost, as a rule that contains the item
/// would count it.
template <class Tables, class Match>
bool match_item(Match& against, std::span<const std::uint32_t> words, std::ptrdiff_t& cost) {
    const auto& root = against.at.root_state;
    const auto entry = std::bit_cast<item_check>(words[0]);
    if (against.shape_of(root, entry.kind == item_check::enter_volatile) != entry.argument)
        return false;
    cost = -root.folding.saving;
    std::size_t position = 0;
    for (std::size_t i = 1; i != words.size(); ++i) {
        const auto check = std::bit_cast<item_check>(words[i]);
        if (check.kind == item_check::leaf) {
            if (!against.add_leaf(cost, check.edge, Tables::goals[check.argument])) return false;
        } else if (check.kind == item_check::range) {
            const range_words range{words[i + 1], words[i + 2], words[i + 3], words[i + 4]};
            if (!against.is_in_range(position, std::bit_cast<number_pair>(range))) return false;
            i += range.size();
        } else if (against.shape_at(check.edge, check.kind == item_check::enter_volatile) ==
                   check.argument) {
            against.enter(++position, check.edge);
        } else {
            return false;
        }
    }
    cost -= against.saved_up_to(position);
    return true;
}

template <class Tables>
class item_finder {
public:
    item_finder(record_table& records, constant_classes& classes)
        : records_(records), classes_(classes) {}

    void run() {
        classes_.begin(records_.memory());
        for_each_test([this](const path& at) {
            if (at.test.kind == test_kind::range)
                classes_.add_range(at.chunk().numbers[at.test.argument]);
        });
        classes_.finish(records_.memory());
        if (records_.is_full()) return;
        for_each_test([this](const path& at) {
            if (at.test.kind == test_kind::accept) add_rule(at);
        });
        for (std::size_t rule = Tables::first_chain; rule != Tables::rule_count; ++rule)
            if (Tables::chain_of(rule).is_guarded) add_chain(rule);
    }

private:
    /// A test, and those that lead to it.
    struct path {
        decoded_test test;
        std::size_t chunk_number;
        const path* before;

        const chunk_view& chunk() const { return Tables::chunks[chunk_number]; }
    };

    struct position {
        item_check entry;
        const number_pair* range;
    };

    static void for_each_test(const auto& visit) {
        for (const tree_traits& tree : Tables::trees)
            visit_subtree(tree.chunk, tree.offset, nullptr, visit);
    }

    /// Recurses as deep as a rule has tests.
    static void visit_subtree(std::size_t chunk, std::size_t subtree, const path* before,
                              const auto& visit) {
        for_each_test_at(Tables::chunks[chunk].code, subtree, [&](const decoded_test& test) {
            const path next{test, chunk, before};
            visit(next);
            if (test.kind != test_kind::accept) visit_subtree(chunk, test.subtree, &next, visit);
        });
    }

    void add_rule(const path& accept) {
        const std::size_t rule = accept.chunk_number * rules_per_chunk + accept.test.argument;
        const pattern_view pattern = Tables::pattern_of(rule);
        position positions[Tables::summary.most_positions]{};
        std::size_t question_count = 0;
        for (const path* at = accept.before; at != nullptr; at = at->before) {
            const decoded_test& test = at->test;
            if (test.shape != no_shape) {
                positions[test.position].entry = {
                    test.takes_volatile ? item_check::enter_volatile : item_check::enter,
                    static_cast<edge>(test.argument), static_cast<shape_id>(test.shape)};
            } else if (test.kind == test_kind::range) {
                positions[test.position].range = at->chunk().numbers + test.argument;
            } else if (is_question(test.kind)) {
                ++question_count;
            }
        }
        for (std::size_t root = 1; root <= pattern.entered_count(); ++root)
            add_item(pattern, positions, root);

        // They are asked in order, since a hook may rely on the guards before it.
        std::span<guard> questions = add_questions(rule, question_count);
        for (const path* at = accept.before; !questions.empty(); at = at->before) {
            if (at->test.shape != no_shape || !is_question(at->test.kind)) continue;
            questions.back() = at->test;
            questions = questions.first(questions.size() - 1);
        }
    }

    void add_chain(std::size_t rule) {
        byte_reader code(Tables::pattern_of(rule).rest());
        for (guard& each : add_questions(rule, code.byte())) each = read_guard(code.byte(), code);
    }

    std::span<guard> add_questions(std::size_t rule, std::size_t count) {
        if (count == 0) return {};
        auto* const list = records_.insert<question_list>(make_key(record_kind::guards, rule));
        if (list == nullptr) return {};
        const std::span<guard> questions = records_.memory().take<guard>(count);
        list->first = questions.data();
        list->count = questions.size();
        return questions;
    }

    /// Positions are in preorder, so those below `root` follow it.
    void add_item(pattern_view pattern, const position* positions, std::size_t root) {
        std::uint32_t words[6 * max_pattern_nodes + pattern_view::max_repeats];
        std::size_t count = 0;
        const auto add = [&](item_check::kind_code kind, edge to, std::uint16_t argument) {
            const auto rebased = static_cast<edge>(to - make_edge(root, 0));
            words[count++] = std::bit_cast<std::uint32_t>(item_check{kind, rebased, argument});
        };
        std::size_t end = root;
        for (; end <= pattern.entered_count(); ++end) {
            const auto& [entry, range] = positions[end];
            if (end != root && position_of(entry.edge) < root) break;
            add(entry.kind, end == root ? make_edge(root, 0) : entry.edge, entry.argument);
            if (range != nullptr) {
                add(item_check::range, make_edge(root, 0), 0);
                for (const std::uint32_t word : std::bit_cast<range_words>(*range))
                    words[count++] = word;
            }
        }
        for (std::size_t i = 0; i != pattern.priced_count(); ++i) {
            const leaf next = pattern.leaf_at(i);
            if (position_of(next.edge) >= root && position_of(next.edge) < end)
                add(item_check::leaf, next.edge, next.goal);
        }
        interned* const item = records_.intern(item_words, {words, count});
        if (item != nullptr && item->number == 0) list_item(*item, positions[root].entry.argument);
    }

    void list_item(interned& item, shape_id shape) {
        item.number = 1;
        const record_key key = make_key(record_kind::items, shape);
        item_list* list = records_.find<item_list>(key);
        if (list == nullptr) list = records_.insert<item_list>(key);
        auto* const added = records_.add<item_list::link>();
        if (added == nullptr) return;
        *added = {records_.offset_of(&item), list->first};
        list->first = records_.offset_of(added);
    }

    record_table& records_;
    constant_classes& classes_;
};

} // namespace ctisel::inline v1::detail
