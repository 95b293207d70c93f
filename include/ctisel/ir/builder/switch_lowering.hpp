// Turns a switch into a binary search, whose leaves are jump tables or a few comparisons.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <ctisel/ir/builder/flow_maker.hpp>
#include <span>

namespace ctisel::inline v1::detail::builder {

/// Room to sort the cases.
template <class Storage>
using case_array = array_in<Storage, switch_case, 2>;

template <class Storage>
class switch_lowering {
    using case_span = std::span<const switch_case>;

public:
    constexpr switch_lowering(flow_maker<Storage>& f, const build_options& options, ir_value value,
                              ir_label otherwise)
        : f_(f), options_(options), value_(value), type_(f.nodes()[f.number_of(value)].type),
          otherwise_(otherwise) {}

    constexpr void run(case_span given, case_array<Storage>& room) {
        if (!is_integer(type_)) return void(f_.refuse(value_, operation_id::jump_table));
        if (!sort(given, room)) return;
        // Each step halves a range, so no more than this many wait.
        upper_half waiting[max_bits]{};
        std::size_t depth = 0;
        for (case_span cases(room.data(), given.size());;) {
            while (!is_dense(cases) && cases.size() > most_compared) {
                const upper_half upper{cases.subspan(cases.size() / 2), ir_label{f_.new_block()}};
                branch_if<dsl::op::sge>(value_, upper.cases[0].value, upper.label);
                waiting[depth++] = upper;
                cases = cases.first(cases.size() / 2);
            }
            is_dense(cases) ? look_up(cases) : compare_each(cases);
            if (depth == 0) return;
            cases = waiting[--depth].cases;
            f_.place(waiting[depth].label);
        }
    }

private:
    static constexpr std::size_t most_compared = 3;
    static constexpr std::size_t most_entries_per_case = 3;

    struct upper_half {
        case_span cases;
        ir_label label;
    };

    constexpr bool sort(case_span given, case_array<Storage>& room) {
        switch_case* const cases = room.try_reserve(2 * given.size());
        if (Storage::can_overflow && cases == nullptr) return f_.fail(build_error::too_large);
        for (std::size_t i = 0; i != given.size(); ++i)
            cases[i] = {sign_extend(given[i].value, width_of(type_)), given[i].label};
        merge_sort(cases, cases + given.size(), given.size(),
                   [](const switch_case& a, const switch_case& b) { return a.value < b.value; });
        for (std::size_t i = 1; i < given.size(); ++i)
            if (cases[i].value == cases[i - 1].value)
                return f_.fail(build_error::repeated_case, operation_id::jump_table);
        return true;
    }

    static constexpr std::uint64_t spread_of(case_span cases) {
        return raw(cases.back().value) - raw(cases.front().value);
    }
    /// A constant gets comparisons, which fold.
    constexpr bool is_dense(case_span cases) const {
        return options_.uses_jump_tables && cases.size() > most_compared &&
               spread_of(cases) < most_entries_per_case * cases.size() &&
               !(f_.folds && is_constant(f_.nodes()[f_.number_of(value_)]));
    }

    template <template <class...> class Operation>
    constexpr ir_value make(type_id type, std::same_as<ir_value> auto... operands) {
        const ir_value given[] = {operands...};
        return ir_value{f_.add(shape_of<Operation<>>, type, std::span(given),
                               folder_for<shape_of<Operation<>>>())};
    }
    constexpr ir_value constant(std::int64_t bits) { return ir_value{f_.constant(type_, bits)}; }
    template <template <class...> class Comparison>
    constexpr void branch_if(ir_value value, std::int64_t bound, ir_label to) {
        f_.branch(make<Comparison>(type_id::i1, value, constant(bound)), to, likelihood::unknown);
    }

    constexpr void compare_each(case_span cases) {
        for (const switch_case& each : cases)
            branch_if<dsl::op::eq>(value_, each.value, each.label);
        f_.jump(otherwise_);
    }

    constexpr void look_up(case_span cases) {
        const std::int64_t lowest = cases.front().value;
        ir_value index = lowest == 0 ? value_ : make<dsl::op::sub>(type_, value_, constant(lowest));
        branch_if<dsl::op::ugt>(index, signed_of(spread_of(cases)), otherwise_);
        const type_id wanted = width_of(options_.pointer) < 32 ? options_.pointer : type_id::i32;
        if (width_of(type_) > width_of(wanted)) index = make<dsl::op::trunc>(wanted, index);
        if (width_of(type_) < width_of(wanted)) index = make<dsl::op::zext>(wanted, index);
        const switch_case* next = cases.data();
        f_.jump_among(operation_id::jump_table, index,
                      static_cast<std::size_t>(spread_of(cases) + 1), [&](std::size_t entry) {
                          return raw(next->value) - raw(lowest) == entry ? next++->label
                                                                         : otherwise_;
                      });
    }

    flow_maker<Storage>& f_;
    const build_options& options_;
    ir_value value_;
    type_id type_;
    ir_label otherwise_;
};

} // namespace ctisel::inline v1::detail::builder
