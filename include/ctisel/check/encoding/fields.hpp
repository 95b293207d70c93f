// Checks one encoding: its fields tile each unit, hold their values, and lose no operand's bits. A
// quick check leaves a doubt where it finds neither a proof nor a counterexample. A thorough one
// then puts the same question to a solver.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <ctisel/check/encoding/shape.hpp>
#include <ctisel/check/solver/guard_solver.hpp>

namespace ctisel::inline v1::detail::encodings {

class field_check {
public:
    constexpr field_check(reporter& out, const class_numbers& numbers,
                          const instruction_model& owner, tag to_solve = tag::none)
        : out_(out), numbers_(numbers), owner_(owner), to_solve_(to_solve) {}

    constexpr void run() {
        visit(*owner_.encoding, true);
        for (std::size_t i = 0; i < owner_.output_count; ++i) {
            const text& tied_to = owner_.operands.items[i]->tied_to;
            if (tied_to.empty()) continue;
            std::uint64_t& input = encoded_[owner_.find_operand(tied_to)];
            encoded_[i] |= input;
            input = all_bits;
        }
        for (std::size_t i = 0; i < owner_.operands.size; ++i) {
            const operand_model& operand = *owner_.operands.items[i];
            if (encoded_[i] == all_bits) continue;
            if (operand.kind == word::imm) check_immediate_bits(operand, encoded_[i]);
            if (operand.is_register() && operand.fixed.empty())
                check_register_bits(operand, encoded_[i]);
        }
    }

private:
    static constexpr std::uint64_t all_bits = ~std::uint64_t{0};

    constexpr void report(tag kind, std::int64_t a, std::int64_t b, const text& name = {}) {
        out_.report(*owner_.syntax, owner_.blame(kind, name).showing(a, b));
    }

    constexpr void report_doubt(tag kind) {
        if (kind != last_doubt_) out_.report_doubt(*owner_.syntax, {kind, &owner_, &owner_});
        last_doubt_ = kind;
    }

    /// The alternatives of a choice need not fit, since the encoder then tries another or reports
    /// an error.
    constexpr void visit(const term& part, bool must_fit) {
        if (is(part, encoding_word::unit)) return visit_unit(part, must_fit);
        if (part.kind == word::operation || is_operand(part) || is(part, encoding_word::checked))
            return note_bits(part, all_bits);
        const bool is_conditional = is(part, encoding_word::only_if);
        const bool is_choice =
            is(part, encoding_word::first_fit) || is(part, encoding_word::relaxed);
        if (is_conditional) conditions_.push(part.children.items[0]);
        for (std::size_t i = 0; i < part.children.size; ++i)
            visit(*part.children.items[i], must_fit && (!is_choice || part.children.size == 1));
        if (is_conditional && !conditions_.overflowed) --conditions_.size;
    }

    constexpr void visit_unit(const term& unit, bool must_fit) {
        std::uint64_t covered = 0;
        bool is_sound = true;
        for_each_attribute(unit, [&](const term& field) {
            const field_span place(field);
            const term& value = *field.children.items[0];
            if (value.kind != word::lit) note_bits(value, all_bits);
            if ((covered & place.mask()) != 0) {
                is_sound = false;
                return report(tag::field_overlap, place.high, place.low);
            }
            covered |= place.mask();
            if (must_fit) check_fit(place, value);
        });
        if (is_sound && covered != low_mask(raw(unit.value)))
            report(tag::field_gap, std::countr_one(covered), unit.value);
    }

    /// Notes which bits of each operand can reach the bits `mask` of a value.
    constexpr void note_bits(const term& value, std::uint64_t mask) {
        if (is_operand(value)) {
            // The guards of a `checked` have no name.
            if (!value.name.empty()) encoded_[owner_.find_operand(value.name)] |= mask;
            return;
        }
        const operation_id id =
            value.kind == word::operation ? value.operation->id : operation_id::constant;
        const bool has_literal =
            value.children.size == 2 && value.children.items[1]->kind == word::lit;
        if (has_literal && id == operation_id::bit_and) {
            mask &= raw(value.children.items[1]->value);
        } else if (has_literal && id == operation_id::lshr) {
            mask <<= raw(value.children.items[1]->value) % 64;
        } else if (id != operation_id::bit_not && id != operation_id::bit_or) {
            mask = all_bits;
        }
        for (std::size_t i = 0; i < value.children.size; ++i)
            if (value.children.items[i]->kind != word::lit)
                note_bits(*value.children.items[i], mask);
    }

    /// Returns false if the value depends on something that only the encoder knows, and so only it
    /// can check.
    constexpr bool add_unknowns(ranges::value_search& search, const term& value) {
        if (value.kind == word::lit) return true;
        if (is_arithmetic(value)) {
            for (const term* operand : value.children)
                if (!add_unknowns(search, *operand)) return false;
            return true;
        }
        const std::size_t position = owner_.find_operand(value.name);
        if (!is_operand(value) || position == not_found) return false;
        const operand_model& listed = *owner_.operands[position];
        if (listed.kind != word::imm && !listed.is_register()) return false;
        if (search.position_of(value.name) != not_found) return true;
        search.add_unknown(value.name, numbers_.range_of(listed));
        if (listed.kind == word::imm) search.assume_guards(listed, value);
        if (source_.empty()) source_ = value.name;
        return true;
    }

    constexpr bool plainly_fits(const field_span& place, const term& value) const {
        if (value.kind == word::lit) return place.takes(value.value, value.value);
        if (value.kind == word::operation && value.operation->id == operation_id::bit_and &&
            value.children.size == 2 && value.children.items[1]->kind == word::lit)
            return value.children.items[1]->value >= 0 &&
                   place.takes(0, value.children.items[1]->value);
        const std::size_t position = owner_.find_operand(value.name);
        if (position == not_found) return false;
        const operand_model& listed = *owner_.operands.items[position];
        if (listed.kind == word::imm) return place.takes(listed.lowest, listed.highest);
        return listed.is_register() && place.takes(0, numbers_.range_of(listed).highest);
    }

    constexpr void check_fit(const field_span& place, const term& value) {
        if (place.width() == 64 || plainly_fits(place, value)) return;
        if (conditions_.overflowed) return report_doubt(tag::field_overflow);
        ranges::value_search search(budget_);
        source_ = {};
        if (!add_unknowns(search, value)) return;
        for (const term* condition : conditions_) {
            if (!add_unknowns(search, *condition)) return;
            search.assume(*condition);
        }
        if (to_solve_ == tag::field_overflow) return solve_fit(place, value);
        const ranges::fit_result found = search.run(value, place.guards());
        if (found.fit == ranges::fit::unknown) report_doubt(tag::field_overflow);
        if (found.fit == ranges::fit::fails)
            report(tag::field_overflow, found.value, place.width(), source_);
    }

    constexpr void solve_fit(const field_span& place, const term& value) {
        if (work_ > max_solver_work) return report_doubt(tag::field_overflow);
        guard_solver solver(work_);
        const auto variable_for = [&](const term& leaf) {
            const std::size_t position = owner_.find_operand(leaf.name);
            const guard_id variable = solver.variable(position);
            solver.require(is_encodable(solver, out_.target, *owner_.operands[position], variable));
            return variable;
        };
        for (const term* condition : conditions_)
            solver.require(solver.holds(*condition, variable_for));
        const guard_id held = solver.value_of(value, variable_for);
        solver.require(solver.opposite(solver.passes(place.guards(), held)));
        const search_result result = solver.solve();
        if (result == search_result::unknown) report_doubt(tag::field_overflow);
        if (result == search_result::found)
            report(tag::field_overflow, solver.solution(held), place.width(), source_);
    }

    constexpr void check_register_bits(const operand_model& operand, std::uint64_t encoded) {
        const ranges::bit_bounds bits = ranges::bits_of(numbers_.range_of(operand));
        if (((bits.always ^ bits.ever) & ~encoded) == 0) return;
        bounded_list<std::int64_t, max_numbered_units> seen{};
        for (const term* name : operand.value_class->registers) {
            const std::int64_t number = number_in_encodings(out_.target, name->name);
            for (const std::int64_t other : seen)
                if ((raw(number ^ other) & encoded) == 0)
                    return report(tag::operand_not_encoded, other, number, operand.name);
            seen.push(number);
        }
    }

    /// Looks for two admitted values that differ only in bits that are not encoded. Assemblers read
    /// a field of N bits as signed or as unsigned, so those two readings do not count as different
    /// values.
    constexpr void check_immediate_bits(const operand_model& operand, std::uint64_t encoded) {
        const ranges::value_range all = numbers_.range_of(operand);
        // A scaled field leaves out the low bits, in which all of the values agree.
        const std::uint64_t known = encoded | low_run(~all.stride);
        if (all.is_empty() || known == all_bits) return;
        const int width = std::countr_one(known);
        const bool is_either_sign =
            width != 0 && all.lowest >> (width - 1) >= -1 && all.highest >> width <= 0;
        if (is_either_sign && (encoded >> (width - 1) & 1) != 0) return;
        for (std::uint64_t bit = 1; bit != 0 && bit <= raw(all.highest) - raw(all.lowest);
             bit *= 2) {
            if ((encoded & bit) != 0) continue;
            for (const std::int64_t one : {std::int64_t{0}, all.lowest, all.highest}) {
                for (const std::uint64_t other : {raw(one) + bit, raw(one) - bit})
                    if (((raw(one) ^ other) & encoded) == 0 && is_among(operand, all, one) &&
                        is_among(operand, all, signed_of(other)))
                        return report(tag::operand_not_encoded, one, signed_of(other),
                                      operand.name);
            }
        }
        // The difference of two such values is a multiple of their lowest bit that is not encoded.
        const std::uint64_t unknown = ~known;
        if ((unknown & (0 - unknown)) > raw(all.highest) - raw(all.lowest)) return;
        if (to_solve_ == tag::operand_not_encoded) return solve_immediate_bits(operand, encoded);
        report_doubt(tag::operand_not_encoded);
    }

    constexpr void solve_immediate_bits(const operand_model& operand, std::uint64_t encoded) {
        guard_solver solver(work_);
        const guard_id one = solver.variable(0);
        const guard_id other = solver.variable(1);
        const guard_id mask = solver.literal(signed_of(encoded));
        solver.require(is_encodable(solver, out_.target, operand, one));
        solver.require(is_encodable(solver, out_.target, operand, other));
        solver.require(solver.apply(operation_id::slt, one, other));
        solver.require(solver.equal(solver.apply(operation_id::bit_and, one, mask),
                                    solver.apply(operation_id::bit_and, other, mask)));
        const search_result result = solver.solve();
        if (result == search_result::unknown) report_doubt(tag::operand_not_encoded);
        if (result == search_result::found)
            report(tag::operand_not_encoded, solver.solution(one), solver.solution(other),
                   operand.name);
    }

    static constexpr bool is_among(const operand_model& operand, const ranges::value_range& all,
                                   std::int64_t value) {
        return value >= all.lowest && value <= all.highest && admits(operand, value);
    }

    reporter& out_;
    const class_numbers& numbers_;
    const instruction_model& owner_;
    tag to_solve_; ///< It is the check that is made thoroughly, if any.
    tag last_doubt_ = tag::none;
    std::size_t work_ = 0;
    bounded_list<const term*, 8> conditions_{};
    std::uint64_t encoded_[max_instruction_operands]{};
    text source_{};
    int budget_ = ranges::search_budget / static_cast<int>(encodings_in_batch);
};

template <class Target>
constexpr void check_fields(reporter& out, const instruction_model& owner) {
    field_check(out, class_numbers_of<Target>, owner).run();
}

/// Searches thoroughly where `check_fields` has left a doubt.
constexpr search_outcome settle_fields(const target_model& target, const class_numbers& numbers,
                                       const instruction_model& owner, tag check) {
    reporter out{target};
    field_check(out, numbers, owner, check).run();
    for (const finding& each : out.found)
        if (each.tag == check) return {search_result::found, each};
    for (const doubt& each : out.found.doubts)
        if (each.check == check) return {search_result::unknown, owner.blame(check)};
    return {};
}

template <class Target>
constexpr finding_list check_all_fields() {
    return check_each<Target, encoded_of<Target>, check_fields<Target>, encodings_in_batch>();
}

} // namespace ctisel::inline v1::detail::encodings
