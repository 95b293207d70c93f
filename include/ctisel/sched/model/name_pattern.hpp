// Matches POSIX extended regular expressions against the start of a name, as `instregex` does. Each
// atom maps the set of positions reached so far to the next set, so nothing backtracks.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/model/register_set.hpp>
#include <ctisel/support/containers.hpp>
#include <ctisel/support/type_name.hpp>
#include <string_view>

namespace ctisel::inline v1::detail {

class name_pattern {
public:
    /// Only this much of a name is looked at.
    static constexpr std::size_t max_length = 127;

    constexpr explicit name_pattern(std::string_view source) : rest_(source) {
        nodes_.push({}); // Zero is the end of every list.
        root_ = parse_alternatives();
        is_valid_ &= rest_.empty() && !nodes_.overflowed;
        if (!is_valid_ || nodes_[root_].other != 0) return;
        for (std::size_t at = nodes_[root_].next; at != 0; at = nodes_[at].next) {
            const node& each = nodes_[at];
            if (each.kind == start && prefix_.size == 0) continue;
            if (each.kind != characters || each.accepted.size() != 1 || each.least == 0) break;
            prefix_.push(static_cast<char>(each.accepted.first()));
            if (each.most != 1) break;
        }
    }

    constexpr bool is_valid() const { return is_valid_; }

    /// What every match starts with.
    constexpr std::string_view prefix() const { return {prefix_.items, prefix_.size}; }

    constexpr bool matches(const text& name) const {
        return is_valid_ && !after_alternatives(root_, name, {1, 0}).empty();
    }

private:
    using bit_set = register_set;
    enum node_kind : std::uint8_t { alternative, characters, parentheses, start, finish };
    static constexpr unsigned unbounded = 256;

    struct node {
        node_kind kind;
        unsigned least;
        unsigned most;
        std::size_t next;
        std::size_t other; ///< The next alternative, or the first one inside parentheses.
        bit_set accepted;
    };

    constexpr bool take(char wanted) {
        if (!rest_.starts_with(wanted)) return false;
        rest_.remove_prefix(1);
        return true;
    }

    constexpr unsigned take_character() {
        const unsigned next = rest_.empty() ? 0U : static_cast<unsigned char>(rest_[0]);
        if (!rest_.empty()) rest_.remove_prefix(1);
        is_valid_ &= next != 0 && next < 128;
        return next % 128;
    }

    constexpr unsigned take_number() {
        is_valid_ &= !rest_.empty() && is_digit(rest_[0]);
        unsigned number = 0;
        while (!rest_.empty() && is_digit(rest_[0]) && number < unbounded)
            number = 10 * number + take_character() - '0';
        is_valid_ &= number < unbounded;
        return number;
    }

    constexpr std::size_t parse_alternatives() {
        const std::size_t first = nodes_.push({});
        for (std::size_t last = first; is_valid_ && !nodes_.overflowed && !rest_.empty() &&
                                       rest_[0] != '|' && rest_[0] != ')';) {
            node atom = parse_atom();
            parse_repetition(atom);
            const std::size_t added = nodes_.push(atom);
            nodes_[last].next = added;
            last = added;
        }
        if (take('|')) {
            const std::size_t other = parse_alternatives();
            nodes_[first].other = other;
        }
        return first;
    }

    constexpr node parse_atom() {
        node atom{characters, 1, 1, 0, 0, {}};
        if (take('(')) {
            atom.kind = parentheses;
            atom.other = parse_alternatives();
            is_valid_ &= take(')');
        } else if (take('^')) {
            atom.kind = start;
        } else if (take('$')) {
            atom.kind = finish;
        } else if (take('.')) {
            atom.accepted = {~std::uint64_t{0}, ~std::uint64_t{0}};
        } else if (take('[')) {
            atom.accepted = parse_brackets();
        } else {
            is_valid_ &= std::string_view("*+?{").find(rest_[0]) == std::string_view::npos;
            take('\\');
            atom.accepted = bit_set::of(take_character());
        }
        return atom;
    }

    constexpr bit_set parse_brackets() {
        const bool is_negated = take('^');
        bit_set accepted;
        do {
            is_valid_ &= !rest_.starts_with("[:"); // Named classes are not supported.
            const unsigned first = take_character();
            const unsigned last = !rest_.starts_with("-]") && take('-') ? take_character() : first;
            is_valid_ &= first <= last;
            for (unsigned each = first; each <= last; ++each) accepted |= bit_set::of(each);
        } while (is_valid_ && !take(']'));
        return is_negated ? bit_set{~accepted.low, ~accepted.high} : accepted;
    }

    constexpr void parse_repetition(node& atom) {
        if (take('{')) {
            atom.least = atom.most = take_number();
            if (take(',')) atom.most = rest_.starts_with('}') ? unbounded : take_number();
            is_valid_ &= take('}') && atom.least <= atom.most;
        } else if (take('?')) {
            atom.least = 0;
        } else if (rest_.starts_with('*') || rest_.starts_with('+')) {
            atom.least = take_character() == '+' ? 1 : 0;
            atom.most = unbounded;
        }
    }

    constexpr bit_set after_alternatives(std::size_t first, const text& name, bit_set from) const {
        bit_set reached;
        for (; first != 0; first = nodes_.items[first].other) {
            bit_set at = from;
            for (std::size_t i = nodes_.items[first].next; i != 0 && (at.low | at.high) != 0;
                 i = nodes_.items[i].next)
                at = nodes_.items[i].least == 1 && nodes_.items[i].most == 1
                         ? after_one(nodes_.items[i], name, at)
                         : after_repeats(nodes_.items[i], name, at);
            reached = {reached.low | at.low, reached.high | at.high};
        }
        return reached;
    }

    constexpr bit_set after_repeats(const node& atom, const text& name, bit_set at) const {
        for (unsigned i = 0; i < atom.least; ++i) at = after_one(atom, name, at);
        bit_set reached = at;
        for (unsigned i = atom.least; i < atom.most && !at.empty(); ++i) {
            at = after_one(atom, name, at) - reached;
            reached |= at;
        }
        return reached;
    }

    constexpr bit_set after_one(const node& atom, const text& name, bit_set from) const {
        if (atom.kind == parentheses) return after_alternatives(atom.other, name, from);
        if (atom.kind == start) return {from.low & 1U, 0};
        const std::size_t size = name.size < max_length ? name.size : max_length;
        if (atom.kind == finish)
            return name.size == size ? from & bit_set::of(static_cast<unsigned>(size)) : bit_set{};
        bit_set reached;
        for (unsigned at = 0; at < size && (from.low | from.high) != 0; ++at) {
            const unsigned next = static_cast<unsigned char>(name.data[at]) % 128U;
            if ((from.low & 1U) != 0 &&
                (((next < 64 ? atom.accepted.low : atom.accepted.high) >> (next % 64)) & 1U) != 0)
                (at < 63 ? reached.low : reached.high) |= std::uint64_t{1} << ((at + 1) % 64);
            from = {from.low >> 1U | from.high << 63U, from.high >> 1U};
        }
        return reached;
    }

    std::string_view rest_;
    bounded_list<node, 512> nodes_{};
    bounded_list<char, max_length> prefix_{};
    std::size_t root_ = 0;
    bool is_valid_ = true;
};

} // namespace ctisel::inline v1::detail
