// What the selector must know about each operation and type of a target.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/check/nonterminals.hpp>
#include <ctisel/select/matcher/plan.hpp>

namespace ctisel::inline v1::detail {

/// The numbers of `leaf_operations`, which are the same in every target.
enum leaf_number : std::uint8_t {
    constant_leaf,
    symbol_leaf,
    frame_slot_leaf,
    label_leaf,
    argument_leaf,
    machine_register_leaf,
    undefined_leaf,
    phi_leaf,
};
inline constexpr std::uint16_t unknown_number = 0xffff;

/// The goal in which an argument, a reserved register, an undefined value or a phi arrives.
constexpr std::uint8_t goal_of_given(std::size_t operation, const type_goals& own) {
    if (operation == argument_leaf) return own.for_arrivals;
    return operation == phi_leaf || own.for_unknown_bits == absent ? own.for_phis
                                                                   : own.for_unknown_bits;
}

/// Each kind of effect conflicts with more than the one before.
enum effect : std::uint8_t {
    no_effect,
    load_effect,
    trap_effect,
    barrier_effect, ///< A store, call, side effect, terminator or volatile access.
};

constexpr effect effect_of(unsigned properties) {
    if ((properties & (stores | side_effects | terminates | calls)) != 0) return barrier_effect;
    if ((properties & traps) != 0) return trap_effect;
    return (properties & loads) != 0 ? load_effect : no_effect;
}

/// Between a node and its user lies either a block's edge or, at worst, the strongest effect there.
/// Two effects conflict if their sum reaches this number, so everything conflicts with an edge.
inline constexpr std::uint8_t block_edge = barrier_effect + 1;

struct operation_traits {
    std::uint16_t first_tree; ///< Its trees end where the next operation's start.
    std::uint8_t operand_count;
    std::uint8_t result_count;
    detail::effect effect;
    /// It may be folded if its effect and the effect that it crosses add up to less than this. The
    /// limit is 0 if no rule absorbs it. It is above `block_edge` for a constant, since folding
    /// that lengthens no live range.
    std::uint8_t fold_limit;
    bool yields_forms : 1; ///< Some rule makes a nonterminal of it.
    bool is_given : 1;     ///< It has no rules, and the selector supplies its value.
    bool is_one_value : 1; ///< It has exactly one result, as opposed to none or several.
    bool takes_any : 1;
    bool gives_any : 1;
    bool accesses_memory : 1;
    bool chooses : 1;
    /// Use analysis has extra work for it, since it is variadic or undefined, chooses an operand,
    /// names a pinned register, or has several results.
    bool is_unusual : 1;
};

struct tree_traits {
    std::uint8_t chunk;
    std::uint8_t type;
    std::uint16_t offset;
};

struct type_traits : type_goals {
    rule_id first_chain;
    rule_id end_of_chains;
    type_id id;
    std::uint64_t value_mask;
    std::uint64_t sign_bit;

    /// `canonical_constant`, without its branches.
    constexpr std::int64_t extend(std::int64_t bits) const {
        const std::uint64_t low = static_cast<std::uint64_t>(bits) & value_mask;
        return static_cast<std::int64_t>((low ^ sign_bit) - sign_bit);
    }
};

struct chain_traits {
    std::uint8_t from; ///< Slots.
    std::uint8_t to;
    bool is_free; ///< It passes its register on as it is.
    bool is_guarded : 1;
    bool leads_on : 1; ///< Some chain rule goes on from its result, other than straight back.
};

struct own_operation {
    operation_id id;
    std::uint16_t number;
};

struct traits_table {
    operation_traits operations[max_operations + 1];
    type_traits types[max_types];
    /// Whether a chain rule can ever beat another rule of equal cost by its priority.
    bool chains_can_outrank;
};

/// Only a node's own rule passes on its variadic operands and results, so no user may absorb it.
constexpr void note_absorbed(traits_table& table, const target_model& target, std::size_t number) {
    const unsigned properties = target.catalog.operations.items[number]->properties;
    if (number > label_leaf &&
        (properties & (takes_any_operands | gives_any_results | terminates)) == 0)
        table.operations[number].fold_limit = block_edge;
}

constexpr void note_rule(traits_table& table, const target_model& target,
                         const rooted_rule& rooted) {
    const rule_model& rule = *rooted.rule;
    if (!rule.is_chain() && produces_form(rule)) {
        table.operations[rooted.root].yields_forms = true;
        note_absorbed(table, target, rooted.root);
    }
    for (std::size_t i = 1; i < rule.nodes.size; ++i) {
        const term& source = *rule.nodes.items[i].source;
        if (source.kind == word::operation)
            note_absorbed(table, target, target.catalog.number_of(source.operation->id));
    }
    table.chains_can_outrank |= rule.is_chain() ? rule.priority > 0 : rule.priority < 0;
}

constexpr void describe_operation(operation_traits& traits, const operation_model& operation,
                                  std::size_t number, bool has_rules) {
    const unsigned properties = operation.properties;
    traits.operand_count = operation.operand_count;
    traits.result_count = operation.result_count;
    traits.effect = effect_of(properties);
    traits.fold_limit = number <= label_leaf ? block_edge + 1 : 0;
    const bool is_incoming = number >= argument_leaf && number < phi_leaf;
    traits.is_given = number == phi_leaf ||
                      ((is_incoming || operation.id == operation_id::read_register) && !has_rules);
    traits.takes_any = (properties & takes_any_operands) != 0;
    traits.gives_any = (properties & gives_any_results) != 0;
    traits.is_one_value = operation.result_count == 1 && !traits.gives_any;
    traits.accesses_memory = (properties & (loads | stores)) != 0;
    traits.chooses = (properties & chooses) != 0;
    traits.is_unusual = traits.takes_any || traits.gives_any || traits.chooses ||
                        operation.result_count > 1 || number == undefined_leaf ||
                        row_of(operation.id).kind == operation_kind::pinned;
}

constexpr const goal& source_of_chain(const target_model& target, const variant& chain) {
    return target.goals
        .goals[chain.is_conversion ? chain.from_goal
                                   : target.goal_of(*chain.rule->captures[0].operand->value_class,
                                                    *chain.rule->nodes[0].type)];
}

constexpr traits_table describe_target(const target_model& target, const rooted_rules& rules,
                                       const matcher_plan& plan) {
    traits_table table{};
    const std::size_t operation_count = target.catalog.operations.size;
    for (std::size_t number = 0, tree = 0; number < operation_count; ++number) {
        const std::size_t first_tree = tree;
        while (tree < plan.trees.size && plan.trees.items[tree].root == number) ++tree;
        table.operations[number + 1].first_tree = static_cast<std::uint16_t>(tree);
        describe_operation(table.operations[number], *target.catalog.operations.items[number],
                           number, tree != first_tree);
    }
    for (const rooted_rule& rooted : rules) note_rule(table, target, rooted);

    for (std::size_t type = 0; type < target.catalog.types.size; ++type) {
        const unsigned bits = target.catalog.types[type]->bits;
        const std::uint64_t sign_bit = std::uint64_t{1} << (bits == 0 || bits > 64 ? 63 : bits - 1);
        table.types[type] = {
            target.goals.types[type], 0, 0, target.catalog.types[type]->id, 2 * sign_bit - 1,
            bits == 1 ? 0 : sign_bit};
    }
    for (std::size_t id = plan.first_chain; id < plan.variants.size; ++id) {
        const goal& from = source_of_chain(target, plan.variants[id]);
        type_traits& type = table.types[from.type];
        if (type.first_chain == type.end_of_chains) type.first_chain = static_cast<rule_id>(id);
        type.end_of_chains = static_cast<rule_id>(id + 1);
    }
    return table;
}

struct operation_index {
    std::uint16_t standard[standard_operation_count];
    bounded_list<own_operation, max_operations> own; ///< Sorted by id.
};

constexpr bool has_lower_id(const own_operation& a, const own_operation& b) { return a.id < b.id; }

constexpr operation_index index_operations(const target_catalog& catalog) {
    operation_index index{};
    for (std::uint16_t& number : index.standard) number = unknown_number;
    for (std::size_t i = 0; i < catalog.operations.size; ++i) {
        const auto number = static_cast<std::uint16_t>(i);
        const operation_id id = catalog.operations.items[number]->id;
        if (static_cast<std::size_t>(id) < standard_operation_count) {
            index.standard[static_cast<std::size_t>(id)] = number;
        } else {
            index.own.items[index.own.size++] = {id, number};
        }
    }
    own_operation spare[max_operations]{};
    merge_sort(index.own.items, spare, index.own.size, has_lower_id);
    return index;
}

template <class Target>
inline constexpr traits_table traits_table_of =
    describe_target(model_of<Target>, ranked_rules_of<Target>, plan_of<Target>);

template <class Target>
inline constexpr operation_index operation_index_of = index_operations(catalog_of<Target>);

} // namespace ctisel::inline v1::detail
