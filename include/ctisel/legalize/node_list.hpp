// The nodes that the pass makes, in an arena.
//
// A value that no register holds is a record too, whose operands are its parts. No node that is
// needed refers to one, so those go with the dead code at the end.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <ctisel/legalize/constants.hpp>
#include <ctisel/legalize/legal_ir.hpp>
#include <ctisel/support/arena.hpp>
#include <initializer_list>
#include <span>
#include <utility>

namespace ctisel::inline v1::detail::legalizing {

class node_list {
public:
    /// These go into every record that is made.
    std::uint32_t block = 0;
    std::uint32_t origin = 0;
    std::uint32_t mark = 0;
    access_mode access{}; ///< Only accesses to memory take this.

    /// It has room for two operands with each record.
    node_list(const type_layout& layout, arena memory)
        : layout_(layout), records_(memory.take_uninitialised<record>(
                               memory.bytes_left() / (sizeof(record) + 2 * sizeof(value)))),
          words_(memory.rest<value>()), free_end_(words_.size()) {
        if (records_.empty()) {
            records_ = {&spare_, 1};
            fail(select_error::scratch_too_small);
        }
        records_[no_value] = {};
    }
    node_list(const node_list&) = delete;
    node_list& operator=(const node_list&) = delete;

    /// After a failure, all that is made is `no_value`.
    value fail(select_error cause) {
        if (!has_failed())
            failure_ = {cause, cause == select_error::scratch_too_small ? SIZE_MAX : origin};
        return no_value;
    }
    bool has_failed() const { return failure_.cause != select_error::none; }
    const legalize_failure& failure() const { return failure_; }

    record& operator[](value of) { return records_[of]; }
    const record& operator[](value of) const { return records_[of]; }
    std::span<value> operands(value of) const {
        return words_.subspan(records_[of].first_operand, records_[of].operand_count);
    }
    bool is_held(value of) const { return layout_.is_held(records_[of].type); }
    operand_facts facts(value of) const {
        const record& known = records_[of];
        return {known.type, known.operation == operation_id::constant && width_of(known.type) != 0,
                known.payload};
    }

    /// Adds an operand to the node that is made next.
    void push(value operand) {
        if (word_count_ == free_end_) return void(fail(select_error::scratch_too_small));
        words_[word_count_++] = operand;
    }
    /// The same for each register of a value.
    void push_parts(value whole) {
        for_each_part(whole, [this](value part) { push(part); });
    }
    /// Visits a value's registers, lowest first.
    void for_each_part(value whole, const auto& visit) const {
        if (is_held(whole)) return void(visit(whole));
        for (const value part : operands(whole)) for_each_part(part, visit);
    }

    /// Makes a node of the operands that were pushed.
    value finish_node(operation_id operation, type_id type, std::int64_t payload = 0) {
        const std::uint32_t first = std::exchange(pending_, word_count_);
        const action what = action_of(operation);
        const bool accesses = is_among(operation_sets::accessing, what) || what == action{};
        const access_mode mode = accesses ? access : access_mode::plain;
        const value made = append({payload, operation, type, mode, 0, first, word_count_ - first, 0,
                                   block, origin, mark, 0});
        if (made == no_value) return made;
        records_[made].significant_bits = static_cast<std::uint8_t>(significant_bits(made));
        if (is_among(operation_sets::effectful, what) || what == action{} ||
            mode != access_mode::plain)
            keep(made);
        return made;
    }

    value make(operation_id operation, type_id type, std::initializer_list<value> given = {},
               std::int64_t payload = 0) {
        for (const value each : given)
            if (each != no_value) push(each);
        return finish_node(operation, type, payload);
    }

    /// Gives the latest node one more result.
    value add_result(value owner, type_id type) {
        if (has_failed()) return no_value;
        const std::uint32_t number = ++records_[owner].further_results;
        const auto bits = static_cast<std::uint8_t>(width_of(type));
        return append(
            {0, record::further_result, type, {}, bits, number, 0, 0, block, origin, mark, 0});
    }

    value constant(type_id type, std::int64_t bits) {
        const unsigned width = width_of(type);
        bits = canonical_constant(bits, width);
        if (layout_.is_held(type)) return make(operation_id::constant, type, {}, bits);
        const type_id part = layout_.part_of(type);
        const value low = constant(part, bits);
        const value high = layout_.is_split(type) ? constant(part, bits >> width / 2) : no_value;
        return make(operation_id::constant, type, {low, high}, bits);
    }

    /// A value whose registers are the records from `next` on. It moves `next` past them.
    value assemble(type_id type, value& next) {
        if (has_failed()) return no_value;
        if (layout_.is_held(type)) return next++;
        const value low = assemble(layout_.part_of(type), next);
        if (!layout_.is_split(type)) return make(operation_id::trunc, type, {low});
        return make(operation_of(action::from_halves), type,
                    {low, assemble(layout_.part_of(type), next)});
    }

    /// The node stays even if nothing uses it.
    void keep(value of, bool is_kept = true) {
        records_[of].link = is_kept && of != no_value ? 1 : 0;
    }

    /// Words for the time until `release`. It is empty after a failure.
    std::span<value> borrow(std::size_t count) {
        if (free_end_ - word_count_ < count) fail(select_error::scratch_too_small);
        if (has_failed()) return {};
        free_end_ -= count;
        for (value& each : words_.subspan(free_end_, count)) each = no_value;
        return words_.subspan(free_end_, count);
    }
    void release(std::span<value> borrowed) { free_end_ += borrowed.size(); }

    /// Drops what is not needed, and keeps the rest in `memory`, where it was made. The operands
    /// that were pushed last are the roots.
    void settle(arena& memory, rewritten& into) {
        const std::span<value> roots = words_.subspan(pending_, word_count_ - pending_);
        for (const value each : roots) keep(owner_of(each));
        find_needed();
        std::uint32_t count = 0;
        for (value each = 1; each != size_; ++each)
            if (records_[owner_of(each)].link != 0) records_[each].link = ++count;
        for (value& each : words_.first(word_count_)) each = records_[each].link - 1;
        for (value each = 1; each != size_; ++each)
            if (records_[each].link != 0) records_[records_[each].link - 1] = records_[each];

        into.records = memory.take_uninitialised<record>(count);
        const std::span<value> moved = memory.take_uninitialised<value>(word_count_);
        if (!moved.empty()) __builtin_memmove(moved.data(), words_.data(), moved.size_bytes());
        into.operands = moved;
        into.roots = moved.subspan(pending_);
    }

private:
    value append(const record& made) {
        if (size_ == records_.size()) fail(select_error::scratch_too_small);
        if (has_failed()) return no_value;
        records_[size_] = made;
        return size_++;
    }

    value owner_of(value result) const {
        return records_[result].is_further_result() ? result - records_[result].first_operand
                                                    : result;
    }

    /// The work list is linked through the records.
    void find_needed() {
        constexpr value end = UINT32_MAX;
        value top = end;
        for (value each = 1; each != size_; ++each)
            if (records_[each].link != 0) records_[each].link = std::exchange(top, each);
        while (top != end) {
            for (const value used : operands(std::exchange(top, records_[top].link)))
                if (const value owner = owner_of(used); records_[owner].link == 0)
                    records_[owner].link = std::exchange(top, owner);
        }
    }

    /// It lets an extension with zeros be left out where the zeros are there already.
    unsigned significant_bits(value of) const {
        using enum operation_id;
        const record& made = records_[of];
        const unsigned width = width_of(made.type);
        const std::span<const value> given = operands(of);
        const auto bits_of = [&](std::size_t i) -> unsigned {
            return i < given.size() && records_[given[i]].significant_bits < width
                       ? records_[given[i]].significant_bits
                       : width;
        };
        const auto higher = [](unsigned a, unsigned b) { return a > b ? a : b; };
        switch (made.operation) {
        case constant:
            return static_cast<unsigned>(std::bit_width(raw(made.payload) & low_mask(width)));
        case bit_and: return bits_of(0) + bits_of(1) - higher(bits_of(0), bits_of(1));
        case bit_or:
        case bit_xor: return higher(bits_of(0), bits_of(1));
        case select: return higher(bits_of(1), bits_of(2));
        case zext:
        case trunc:
        case masked_lshr: return bits_of(0);
        case zload8: return 8;
        case zload16: return 16;
        case zload32: return 32;
        default: return width;
        }
    }

    const type_layout& layout_;
    std::span<record> records_;
    std::span<value> words_;
    std::size_t free_end_; ///< The words from here on are borrowed.
    std::uint32_t size_ = 1;
    std::uint32_t word_count_ = 0;
    std::uint32_t pending_ = 0; ///< The words from here on are the next node's operands.
    legalize_failure failure_;
    record spare_{};
};

} // namespace ctisel::inline v1::detail::legalizing
