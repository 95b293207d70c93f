// Puts the rules in normal form, from their byte-code. The part of a pattern below each position
// after the root is an item, as in an LR parser. A user can
// learn nothing about an operand but which items and goals it has, and what they cost.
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
#include <ctisel/select/matcher/decoded_test.hpp>
#include <ctisel/select/matcher/tables.hpp>
#include <span>
#include <utility>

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

/// The operations that have a pattern with a certain item or goal as an operand. It tells first
/// operands from later ones. Operations may share a bit, which only costs time.
class user_set {
public:
    static constexpr std::size_t bit_count = 256;

    static std::size_t user(std::size_t operation, std::size_t position) {
        return (2 * operation + (position != 0 ? 1 : 0)) % bit_count;
    }

    void add(std::size_t user) { words_[user / 32] |= 1U << user % 32; }
    bool contains(std::size_t user) const { return ((words_[user / 32] >> user % 32) & 1U) != 0; }

private:
    std::uint32_t words_[bit_count / 32];
};

/// The items of one shape. Its number is the offset of the first link.
struct item_list : record {
    struct link {
        record_offset item;
        record_offset next;
        user_set users;
    };
};

struct question_list : record {
    const guard* first;
    std::size_t count;
};

template <class Tables>
class item_finder {
public:
    item_finder(record_table& records, constant_classes& classes)
        : records_(records), classes_(classes) {}

    /// Returns the users of each type's slots.
    const user_set* run() {
        slot_users_ =
            records_.memory().take<user_set>(Tables::type_count * Tables::slot_count).data();
        for (; operation_ != Tables::operation_count && !records_.is_full(); ++operation_) {
            for (std::size_t i = Tables::operations[operation_].first_tree;
                 i != Tables::operations[operation_ + 1].first_tree; ++i)
                visit_subtree(Tables::trees[i].chunk, Tables::trees[i].offset, nullptr);
        }
        for (std::size_t rule = Tables::first_chain; rule != Tables::rule_count; ++rule)
            if (Tables::chain_of(rule).is_guarded) add_chain(rule);
        classes_.begin(records_.memory());
        for (const range_link* next = ranges_; next != nullptr; next = next->next)
            classes_.add_range(*next->range);
        classes_.finish(records_.memory());
        return slot_users_;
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

    struct range_link {
        const number_pair* range;
        const range_link* next;
    };

    /// Recurses as deep as a rule has tests.
    void visit_subtree(std::size_t chunk, std::size_t subtree, const path* before) {
        for_each_test_at(Tables::chunks[chunk].code, subtree, [&](const decoded_test& test) {
            const path next{test, chunk, before};
            if (test.kind == test_kind::accept) return add_rule(next);
            if (test.kind == test_kind::range) add_range(next.chunk().numbers[test.argument]);
            visit_subtree(chunk, test.subtree, &next);
        });
    }

    void add_range(const number_pair& range) {
        if (auto* const added = records_.add<range_link>())
            *added = {&range, std::exchange(ranges_, added)};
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
        const auto user_at = [&](edge to) {
            const std::size_t shape = positions[position_of(to)].entry.argument;
            return user_set::user(position_of(to) == 0 ? operation_ : shape / Tables::type_count,
                                  operand_of(to));
        };
        for (std::size_t root = 1; root <= pattern.entered_count(); ++root)
            if (item_list::link* const listed = add_item(pattern, positions, root))
                listed->users.add(user_at(positions[root].entry.edge));
        for (std::size_t i = 0; i != pattern.priced_count(); ++i) {
            const leaf next = pattern.leaf_at(i);
            const goal& wanted = Tables::goals[next.goal];
            slot_users_[wanted.type * Tables::slot_count + wanted.slot].add(user_at(next.edge));
        }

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
    item_list::link* add_item(pattern_view pattern, const position* positions, std::size_t root) {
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
        return records_.is_full() ? nullptr : records_.at<item_list::link>(item->number);
    }

    /// An item's number is the offset of its link.
    void list_item(interned& item, shape_id shape) {
        const record_key key = make_key(record_kind::items, shape);
        item_list* list = records_.find<item_list>(key);
        if (list == nullptr) list = records_.insert<item_list>(key);
        auto* const added = records_.add<item_list::link>();
        if (added == nullptr) return;
        *added = {records_.offset_of(&item), list->number, {}};
        item.number = list->number = records_.offset_of(added);
    }

    record_table& records_;
    constant_classes& classes_;
    user_set* slot_users_ = nullptr;
    const range_link* ranges_ = nullptr;
    std::size_t operation_ = 0; ///< The root of the rules that are being read.
};

} // namespace ctisel::inline v1::detail
