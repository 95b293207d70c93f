// Tries each operand's boundary values against every other operand's, in few inputs.
//
// The first 25 inputs are the rows of an orthogonal array. In row (i, j), operand 0 takes its value
// number j, and operand k + 1 takes number i + kj modulo 5. Since 5 is prime, any two of six
// operands meet in all 25 combinations. Further operands share the columns.
//
// A fault may also need one operand at a boundary while the others are nothing special. So the
// remaining inputs put one operand at a time at each of its boundaries, among random values.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/model/guards.hpp>
#include <ctisel/semantics/formula.hpp>
#include <initializer_list>

namespace ctisel::inline v1::detail::semantics {

class boundary_inputs {
public:
    constexpr boundary_inputs(const formula& terms, const bool* is_used, std::uint64_t seed)
        : noise_(seed) {
        // Flags and conditions come last, since they can best afford to share a column.
        for (const bool is_one_bit : {false, true})
            for (const variable& each : terms.variables)
                if (is_used[each.node] && each.origin != origin::above_operand &&
                    each.origin != origin::unspecified &&
                    (terms.nodes[each.node].bits == 1) == is_one_bit)
                    add(each, terms.nodes[each.node].bits);
    }

    constexpr std::size_t size() const {
        return operands_.size == 0
                   ? 0
                   : crossed_rows() + (operands_.size == 1 ? 0 : levels * lone_.size);
    }

    /// Sets the operands. The bits that are unspecified keep their values.
    constexpr void choose(std::size_t row, node_values& values) {
        const std::size_t count = operands_.size;
        const std::size_t j = row % levels;
        if (row < crossed_rows()) {
            const std::size_t i = row / levels;
            for (std::size_t k = 0; k < count; ++k) {
                const std::size_t column = k % (levels + 1);
                const std::size_t level = column == 0 ? j : i + (column - 1) * j;
                values[operands_.items[k].node] = operands_.items[k].values[level % levels];
            }
            return;
        }
        const std::size_t chosen = lone_.items[(row - crossed_rows()) / levels];
        for (std::size_t k = 0; k < count; ++k) {
            const operand& each = operands_.items[k];
            if (k != chosen) noise_ = mix(noise_, k);
            values[each.node] = k == chosen       ? each.values[j]
                                : each.is_guarded ? each.values[noise_ % levels]
                                                  : noise_ & each.mask;
        }
    }

private:
    static constexpr std::size_t levels = 5;

    struct operand {
        node_id node;
        bool is_guarded; ///< A random value would seldom pass its guards.
        std::uint64_t mask;
        std::uint64_t values[levels];
    };

    constexpr std::size_t crossed_rows() const {
        return operands_.size == 1 ? levels : levels * levels;
    }

    constexpr void add(const variable& which, unsigned bits) {
        const std::uint64_t ones = low_mask(bits);
        const std::uint64_t sign = top_bit(bits);
        operand added{which.node, false, ones, {sign, sign - 1, 0, ones, 1}};
        if (which.is_float && (bits == 32 || bits == 64) && which.origin != origin::immediate) {
            const float_format& format = format_of(bits);
            added.values[1] = format.nan;
            added.values[3] = format.infinity;
            added.values[4] = format.infinity | sign;
        } else if (which.origin == origin::immediate) {
            keep_to_guards(added, *which.guards, bits);
        }
        if (bits != 1) lone_.push(operands_.size);
        operands_.push(added);
    }

    /// A value that the guards refuse gives way to an end of their range, or to a listed value.
    static constexpr void keep_to_guards(operand& immediate, const guard_set& guards,
                                         unsigned bits) {
        bounded_list<std::int64_t, levels> spare{};
        const auto offer = [&](std::int64_t value) {
            if (spare.size != levels && admits(guards, value)) spare.push(value);
        };
        for (const std::int64_t end : {guards.lowest, guards.highest})
            offer(end - end % guards.multiple);
        guards.for_each_listed_value(offer);
        std::size_t used = 0;
        for (std::uint64_t& value : immediate.values) {
            if (admits(guards, canonical_constant(signed_of(value), bits))) continue;
            immediate.is_guarded = true;
            if (spare.size != 0) value = raw(spare[used++ % spare.size]) & immediate.mask;
        }
    }

    bounded_list<operand, max_variables> operands_{};
    bounded_list<std::size_t, max_variables> lone_{}; ///< The operands that get rows of their own.
    std::uint64_t noise_;
};

} // namespace ctisel::inline v1::detail::semantics
