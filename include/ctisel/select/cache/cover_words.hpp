// Describes a label in words, which are interned so that equal descriptions get the same number.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/select/cache/linked_state.hpp>
#include <ctisel/select/cache/record_table.hpp>
#include <ctisel/select/matcher/traits.hpp>
#include <span>

namespace ctisel::inline v1::detail {

template <class Tables, class State>
class cover_words {
public:
    // NOLINTNEXTLINE(*-member-init): its words are written before they are read.
    explicit cover_words(cell_finder<State> cells) : cells_(cells) {}

    void add(std::uint32_t word) {
        words_[size_] = word;
        size_ += size_ != capacity ? 1 : 0;
    }

    /// A cost takes two words where it is wide.
    void add_cost(std::int64_t cost) {
        add(static_cast<std::uint32_t>(cost));
        if (sizeof(typename State::slot_type) > 4) add(static_cast<std::uint32_t>(cost >> 32U));
    }

    /// Adds a rule, and the rules that make its forms: all that a tile is built from. It recurses
    /// as deep as forms nest.
    void add_rule(rule_id rule, const State& root, bool is_for_itself) {
        add(rule);
        if (rule >= Tables::rule_count) return;
        const pattern_view pattern = Tables::pattern_of(rule);
        for (std::size_t i = 0; i != pattern.leaf_count(); ++i) {
            const leaf next = pattern.leaf_at(i);
            const goal& wanted = Tables::goals[next.goal];
            if (wanted.kind != goal_kind::form) continue;
            const bool is_root = next.edge == root_edge;
            const State& form = is_root ? root : node_at(pattern, root, next.edge);
            if (!is_unknown_) add_form(form, wanted.slot, is_root && is_for_itself);
        }
    }

    void add_form(const State& of, std::size_t slot, bool is_for_itself = false) {
        add_rule(of.form_rule(slot, is_for_itself), of, is_for_itself);
    }

    /// An operand that has no link spoils the description.
    const State& operand_of(const State& user, std::size_t position) {
        if (position < most_linked_operands) return cells_[user.link_to(position)];
        is_unknown_ = true;
        return user;
    }

    // An entry starts with its name and the count of its further words.

    std::size_t begin_entry(std::uint32_t name) {
        const std::size_t start = size_;
        add(name);
        add(0);
        return start;
    }
    void end_entry(std::size_t start) {
        if (size_ != capacity) words_[start + 1] = static_cast<std::uint32_t>(size_ - start - 2);
    }
    void drop_entry(std::size_t start) { size_ = start; }

    /// Returns null if the words tell too little, or are new to a full table.
    interned* intern(record_table& records, std::uint8_t family) const {
        return is_unknown_ || size_ == capacity ? nullptr : records.intern(family, {words_, size_});
    }

private:
    static constexpr std::size_t capacity = 256;

    /// It recurses as deep as the pattern is.
    const State& node_at(pattern_view pattern, const State& root, edge to) {
        const std::size_t user = position_of(to);
        return operand_of(user == 0 ? root : node_at(pattern, root, pattern.entered()[user - 1]),
                          detail::operand_of(to));
    }

    cell_finder<State> cells_;
    std::uint32_t words_[capacity + 1];
    std::size_t size_ = 0;
    bool is_unknown_ = false;
};

} // namespace ctisel::inline v1::detail
