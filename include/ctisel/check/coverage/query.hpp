// Asks whether something can always be selected. It makes up a rule for it that costs more than any
// real cover, and runs the subsumption check. Wherever that rule would win, there is a coverage
// gap.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/check/conflicts/subsumption.hpp>
#include <ctisel/check/coverage/gap.hpp>

namespace ctisel::inline v1::detail {

inline constexpr instruction_model any_variadic_instruction = [] {
    instruction_model variadic{};
    variadic.is_variadic = true;
    return variadic;
}();

/// The made-up rule points into this object, which must therefore stay where it is.
class coverage_query {
public:
    constexpr coverage_query(const rule_index& index, std::size_t& work)
        : index_(index), work_(work) {
        rule_.syntax = &no_term;
        rule_.cost.cycles = INT32_MAX / 2;
    }
    coverage_query(const coverage_query&) = delete;
    coverage_query(coverage_query&&) = delete;
    coverage_query& operator=(const coverage_query&) = delete;
    coverage_query& operator=(coverage_query&&) = delete;
    constexpr ~coverage_query() = default;

    /// Asks about an operation whose operands are only in their default classes. Each type must
    /// have one.
    constexpr void ask_about(const signature& typed, const term& operation) {
        const operation_model& declared = *typed.operation;
        rule_.nodes.push({&operation, declared.result_count == 0 ? no_type : typed.types[0], absent,
                          0, static_cast<std::uint8_t>(1 + declared.operand_count), absent});
        for (std::uint8_t i = 0; i < declared.operand_count; ++i)
            add_leaf(typed.operand(i), default_class_of(typed.operand(i)), 0, i);
        for (std::size_t i = 0; i < declared.result_count; ++i)
            rule_.results.push({&default_class_of(*typed.types[i]), typed.types[i], {}, {}});
        for (std::size_t i = 0; i < rule_.nodes.size; ++i)
            if (has_payload(rule_.nodes.items[i])) rule_.payloads |= 1U << i;
        if (declared.is_variadic()) rule_.steps.push({&any_variadic_instruction, 0});
    }

    /// Asks about a value that is in one goal and is needed in another.
    constexpr void ask_about(std::size_t from, std::size_t to) {
        const goal_table& goals = index_.target.goals;
        const type_model& type = *index_.target.catalog.types[goals.goals[from].type];
        add_leaf(type, *goals.value_classes[from], absent, 0);
        rule_.results.push({goals.value_classes[to], &type, {}, {}});
    }

    /// Looks among the supported feature sets that meet a condition.
    constexpr bool finds_gap(feature_condition within = {}, effort spent = effort::quick) {
        const feature_model& features = index_.target.features;
        std::size_t work = 0;
        subsumption_check filter(index_, rule_, not_found, work);
        result_ = instance_search(features, at_, filter, work)
                      .run(within & feature_condition{features.enabled, features.disabled}, spent);
        work_ += work;
        reached_ = filter.reached_slots();
        return result_ != search_result::none;
    }

    // The remaining functions describe the gap that was found.

    /// The search gave up, so there may be no gap at all.
    constexpr bool is_undecided() const { return result_ == search_result::unknown; }

    constexpr std::int64_t constant() const { return at_.values[0]; }

    /// Whether the root has a register after all, though not the one wanted.
    constexpr bool has_other_register() const {
        const std::size_t type = index_.target.catalog.number_of(*rule_.nodes[0].type);
        return result_ == search_result::found &&
               (reached_ & index_.target.goals.types[type].register_slots) != 0;
    }

    /// The gap, with its DAG left for the caller to fill in.
    constexpr coverage_gap gap() const {
        const target_model& target = index_.target;
        coverage_gap found{{}, {}, is_undecided()};
        if (found.is_undecided) return found;
        name_features(found.circumstances, target.catalog, "with ",
                      at_.features - target.features.enabled);
        name_features(found.circumstances, target.catalog, "without ", at_.missed);
        return found;
    }

private:
    constexpr const class_model& default_class_of(const type_model& type) const {
        const goal_table& goals = index_.target.goals;
        const std::uint8_t default_goal =
            goals.types[index_.target.catalog.number_of(type)].for_phis;
        return default_goal == absent ? no_class : *goals.value_classes[default_goal];
    }

    constexpr void add_leaf(const type_model& type, const class_model& value_class,
                            std::uint8_t parent, std::uint8_t position) {
        operand_model& operand = operands_[position];
        term& leaf = leaves_[position];
        leaf.kind = operand.kind = type.id == type_id::label ? word::label : word::in;
        leaf.operand = &operand;
        operand.value_class = &value_class;
        rule_.captures.push({&operand, static_cast<std::uint8_t>(rule_.nodes.size), 1, true});
        rule_.nodes.push({&leaf, &type, parent, position, 1, position});
    }

    const rule_index& index_;
    std::size_t& work_;
    operand_model operands_[max_operands]{};
    term leaves_[max_operands]{};
    rule_model rule_{};
    instance at_{rule_};
    search_result result_ = search_result::none;
    std::uint32_t reached_ = 0;
};

} // namespace ctisel::inline v1::detail
