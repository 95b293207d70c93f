// All that the selector reads at run time. Nothing of the model reaches the program but this.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <ctisel/model/machine_tables.hpp>
#include <ctisel/select/matcher/chunk.hpp>
#include <ctisel/select/matcher/hooked_rules.hpp>
#include <ctisel/select/matcher/traits.hpp>
#include <initializer_list>
#include <utility>

namespace ctisel::inline v1::detail {

template <class Target, std::size_t Number>
inline constexpr chunk chunk_of =
    build_chunk(model_of<Target>, plan_of<Target>, models_of(hooked_in<Target>()), Number);

template <class Target, std::size_t Number>
inline constexpr auto chunk_bytes =
    trim<chunk_of<Target, Number>.code.size % byte_writer::capacity>(
        chunk_of<Target, Number>.code.bytes);

template <class Target, std::size_t Number>
inline constexpr auto chunk_numbers =
    trim<chunk_of<Target, Number>.code.numbers.size>(chunk_of<Target, Number>.code.numbers.items);

template <class Target, std::size_t... Number>
constexpr auto list_chunks(std::index_sequence<Number...> /*chunks*/) {
    static_assert(!plan_of<Target>.variants.overflowed &&
                      !(chunk_of<Target, Number>.overflowed || ...),
                  "ctisel[limit-exceeded]: over 32768 commuted rules, or 128 neighbours average "
                  "over 512 bytes; simplify the largest rules");
    static_assert(catalog_of<Target>.operations.size * catalog_of<Target>.types.size < no_shape,
                  "ctisel[limit-exceeded]: the operations times the types are over 65534; split "
                  "the target");
    return std::array<chunk_view, sizeof...(Number)>{
        chunk_view{chunk_bytes<Target, Number>.data(), chunk_numbers<Target, Number>.data()}...};
}

/// What the selector needs to know about all chunks together.
struct chunk_summary {
    bounded_list<tree_traits, max_trees> trees;
    operator_set operators;
    std::size_t most_positions = 1;
    std::size_t most_locals = 1;
    std::uint32_t guard_kinds;
};

constexpr chunk_summary summarise(const matcher_plan& plan,
                                  std::initializer_list<const chunk*> chunks) {
    chunk_summary all{};
    std::uint8_t number = 0;
    for (const chunk* each : chunks) {
        for (const std::uint16_t offset : each->trees)
            all.trees.push(
                {number, static_cast<std::uint8_t>(plan.trees.items[all.trees.size].type), offset});
        if (all.most_positions < each->most_positions) all.most_positions = each->most_positions;
        if (all.most_locals < each->most_locals) all.most_locals = each->most_locals;
        all.guard_kinds |= each->guard_kinds;
        all.operators |= each->code.operators;
        ++number;
    }
    return all;
}

template <class Target, class Numbers>
inline constexpr chunk_summary summary_of{};

template <class Target, std::size_t... Number>
inline constexpr chunk_summary summary_of<Target, std::index_sequence<Number...>> =
    summarise(plan_of<Target>, {&chunk_of<Target, Number>...});

/// One more entry at the end stands for every rule that is not a chain rule.
template <class Target>
constexpr auto list_chains(const chunk_view* chunks) {
    constexpr const matcher_plan& plan = plan_of<Target>;
    constexpr const target_model& target = model_of<Target>;
    std::array<chain_traits, plan.variants.size - plan.first_chain + 1> chains{};
    for (std::size_t id = plan.first_chain; id != plan.variants.size; ++id) {
        const variant& chain = plan.variants[id];
        const pattern_view pattern = pattern_in(chunks[id / rules_per_chunk], id % rules_per_chunk);
        chains[id - plan.first_chain] = {
            source_of_chain(target, chain).slot, target.goals.goals[pattern.goal()].slot,
            chain.is_conversion &&
                target.between_goals(chain.from_goal, chain.to_goal) == conversion::free,
            *pattern.rest() != 0, false};
    }
    for (std::size_t type = 0; type != target.catalog.types.size; ++type) {
        const type_traits& own = traits_table_of<Target>.types[type];
        std::uint32_t next_slots[max_slots]{};
        for (std::size_t id = own.first_chain; id != own.end_of_chains; ++id)
            next_slots[chains[id - plan.first_chain].from] |= 1U
                                                              << chains[id - plan.first_chain].to;
        for (std::size_t id = own.first_chain; id != own.end_of_chains; ++id) {
            chain_traits& chain = chains[id - plan.first_chain];
            chain.leads_on = (next_slots[chain.to] & ~(1U << chain.from)) != 0;
        }
    }
    return chains;
}

template <class Target>
struct matcher_tables {
    using target = Target;
    using hooked = hooked_in<Target>;

    static constexpr std::size_t slot_count = goals_of<Target>.slot_count;
    static constexpr std::size_t operation_count = catalog_of<Target>.operations.size;
    static constexpr std::size_t type_count = catalog_of<Target>.types.size;
    static constexpr std::size_t rule_count = plan_of<Target>.variants.size;
    static constexpr std::size_t first_chain = plan_of<Target>.first_chain;
    static constexpr bool chains_can_outrank = traits_table_of<Target>.chains_can_outrank;
    static constexpr bool has_hooks = !mp::mp_empty<hooked>::value;

    static constexpr bool has_several_classes_of_a_type = [] {
        for (const type_goals& type : goals_of<Target>.types)
            if ((type.register_slots & (type.register_slots - 1)) != 0) return true;
        return false;
    }();

    static constexpr bool has_forms = [] {
        for (const type_goals& type : goals_of<Target>.types)
            if (type.form_slots != 0) return true;
        return false;
    }();

    /// Without one, there is no effect that a user could fold.
    static constexpr bool has_values_with_effects = [] {
        for (std::size_t i = 0; i != operation_count; ++i) {
            const operation_traits& each = traits_table_of<Target>.operations[i];
            if (each.effect != no_effect && (each.result_count != 0 || each.gives_any)) return true;
        }
        return false;
    }();

    static constexpr bool has_further_results = [] {
        for (std::size_t i = 0; i != operation_count; ++i) {
            const operation_traits& each = traits_table_of<Target>.operations[i];
            if (each.gives_any || each.result_count > 1) return true;
        }
        return false;
    }();

    static constexpr bool has_pairs = [] {
        for (const goal& each : goals_of<Target>.goals)
            if (each.kind == goal_kind::register_pair) return true;
        return false;
    }();

    /// Whether some phi's class says what the upper bits of its registers are.
    static constexpr bool promises_upper_bits = [] {
        for (std::size_t type = 0; type < type_count; ++type) {
            const type_goals& own = goals_of<Target>.types[type];
            if (own.for_unknown_bits != own.for_phis) return true;
        }
        return false;
    }();

    using chunk_sequence = std::make_index_sequence<plan_of<Target>.chunk_count()>;
    static constexpr const chunk_summary& summary = summary_of<Target, chunk_sequence>;
    static constexpr auto chunks = list_chunks<Target>(chunk_sequence());
    static constexpr auto trees = trim<summary.trees.size>(summary.trees.items);
    static constexpr auto chains = list_chains<Target>(chunks.data());
    static constexpr bool has_guarded_chains = [] {
        for (const chain_traits& each : chains)
            if (each.is_guarded) return true;
        return false;
    }();
    static constexpr bool has_chains_in_a_row = [] {
        for (const chain_traits& each : chains)
            if (each.leads_on) return true;
        return false;
    }();
    static constexpr auto operations =
        trim<operation_count + 1>(traits_table_of<Target>.operations);
    static constexpr auto types = trim<type_count>(traits_table_of<Target>.types);
    static constexpr auto goals = trim<goals_of<Target>.goals.size>(goals_of<Target>.goals.items);
    static constexpr auto standard_operations =
        trim<standard_operation_count>(operation_index_of<Target>.standard);
    static constexpr auto own_operations =
        trim<operation_index_of<Target>.own.size>(operation_index_of<Target>.own.items);

    [[gnu::always_inline]] static constexpr const chunk_view& chunk_with(std::size_t rule) {
        return chunks[chunks.size() == 1 ? 0 : rule / rules_per_chunk];
    }
    static constexpr pattern_view pattern_of(std::size_t rule) {
        return pattern_in(chunk_with(rule), rule % rules_per_chunk);
    }
    static constexpr const std::uint8_t* program_of(std::size_t rule) {
        return program_in(chunk_with(rule), rule % rules_per_chunk);
    }
    /// Takes any `rule_id`, even `no_rule`.
    static constexpr const chain_traits& chain_of(std::size_t rule) {
        const std::size_t chain = rule - first_chain;
        return chains[chain < chains.size() - 1 ? chain : chains.size() - 1];
    }
    static constexpr shape_id shape_of(std::size_t operation, std::size_t type) {
        return make_shape(operation, type, type_count);
    }
    static constexpr std::uint8_t goal_of_given(std::size_t operation, std::size_t type) {
        return detail::goal_of_given(operation, types[type]);
    }
    /// The goal of one result of a node that has several, or a variable number of them.
    static constexpr std::uint8_t goal_of_result(std::size_t operation, rule_id rule,
                                                 std::size_t result, std::size_t type) {
        if (result >= operations[operation].result_count) return types[type].for_arrivals;
        return rule == no_rule ? absent : pattern_of(rule).rest()[result];
    }
    static constexpr bool has_rules(std::size_t operation) {
        return operations[operation].first_tree != operations[operation + 1].first_tree;
    }

    /// Whether an operation is `Id`, which is `read_register` or `write_register`, and has no
    /// rules. The selector then emits a copy for it.
    template <operation_id Id>
    static constexpr bool is_copied(std::size_t operation) {
        constexpr std::uint16_t number = standard_operations[static_cast<std::size_t>(Id)];
        if constexpr (number == unknown_number) {
            return false;
        } else {
            return !has_rules(number) && operation == number;
        }
    }
    static constexpr bool reads_pinned(std::size_t operation) {
        return is_copied<operation_id::read_register>(operation);
    }
    static constexpr bool writes_pinned(std::size_t operation) {
        return is_copied<operation_id::write_register>(operation);
    }

    /// These two give `unknown_number` for what the target does not mention.
    static constexpr std::uint16_t number_of(operation_id id) {
        if (static_cast<std::size_t>(id) < standard_operation_count)
            return standard_operations[static_cast<std::size_t>(id)];
        const std::size_t at = first_not_before(
            0, own_operations.size(), [id](std::size_t i) { return own_operations[i].id < id; });
        if (at != own_operations.size() && own_operations[at].id == id)
            return own_operations[at].number;
        return unknown_number;
    }
    static constexpr std::uint16_t number_of(type_id id) {
        if (static_cast<std::size_t>(id) < standard_type_count)
            return static_cast<std::uint16_t>(id);
        for (std::size_t number = standard_type_count; number < types.size(); ++number)
            if (types[number].id == id) return static_cast<std::uint16_t>(number);
        return unknown_number;
    }
};

} // namespace ctisel::inline v1::detail
