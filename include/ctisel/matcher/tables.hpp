// All that the selector reads at run time. Nothing of the model reaches the program but this.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <ctisel/analysis/machine_tables.hpp>
#include <ctisel/analysis/nonterminals.hpp>
#include <ctisel/matcher/chunk.hpp>
#include <ctisel/matcher/hooked_rules.hpp>
#include <utility>

namespace ctisel::detail {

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

/// Describes an operation, or the chain rules of a type.
struct root_traits {
    std::uint16_t first_tree; ///< Its trees end where the next root's start.
    std::uint16_t properties;
    std::uint8_t operand_count;
    std::uint8_t result_count;
    bool is_foldable : 1;  ///< Some rule can absorb it into a user.
    bool yields_forms : 1; ///< Some rule makes a nonterminal of it.
    bool is_given : 1;     ///< It has no rules, and the selector supplies its value.
    bool is_one_value : 1; ///< It has exactly one result, as opposed to none or several.
};

struct tree_traits {
    std::uint8_t chunk;
    std::uint8_t type;
    tree_span span;
};

struct type_traits : type_goals {
    std::uint32_t chain_sources; ///< The slots that some chain rule starts from.
    type_id id;
    std::uint16_t bits;
};

struct own_operation {
    operation_id id;
    std::uint16_t number;
};

struct root_table {
    root_traits roots[max_roots + 1];
    type_traits types[max_types];
    /// Whether a chain rule can ever beat another rule of equal cost by its priority.
    bool chains_can_outrank;
};

/// Only a node's own rule passes on its variadic operands and results, so no user may absorb it.
constexpr bool can_be_absorbed(unsigned properties) {
    return (properties & (takes_any_operands | gives_any_results | terminates)) == 0;
}

constexpr void note_rule(root_table& table, const target_model& target, const filed_rule& filed) {
    const rule_model& rule = *filed.rule;
    if (produces_form(rule)) {
        root_traits& root = table.roots[filed.root];
        root.yields_forms = true;
        root.is_foldable = can_be_absorbed(root.properties);
    }
    for (std::size_t i = 1; i < rule.nodes.size; ++i) {
        const term& source = *rule.nodes.items[i].source;
        if (source.kind == word::operation && can_be_absorbed(source.operation->properties))
            table.roots[target.catalog.number_of(source.operation->id)].is_foldable = true;
    }
    table.chains_can_outrank |= rule.is_chain() ? rule.priority > 0 : rule.priority < 0;
}

constexpr root_table describe_roots(const target_model& target, const filed_rules& rules,
                                    const matcher_plan& plan) {
    root_table table{};
    const std::size_t operation_count = target.catalog.operations.size;
    for (std::size_t root = 0, tree = 0; root <= operation_count + target.catalog.types.size;
         ++root) {
        root_traits& traits = table.roots[root];
        traits.first_tree = static_cast<std::uint16_t>(tree);
        while (tree < plan.trees.size && plan.trees.items[tree].root == root) ++tree;
        if (root >= operation_count) continue;
        const operation_model& operation = *target.catalog.operations.items[root];
        traits.properties = operation.properties;
        traits.operand_count = operation.operand_count;
        traits.result_count = operation.result_count;
        traits.is_foldable = root <= label_leaf;
        traits.is_given = root >= argument_leaf && root <= phi_leaf &&
                          (root == phi_leaf || tree == traits.first_tree);
        traits.is_one_value =
            operation.result_count == 1 && (operation.properties & gives_any_results) == 0;
    }
    for (const filed_rule& filed : rules) note_rule(table, target, filed);

    for (std::size_t type = 0; type < target.catalog.types.size; ++type)
        table.types[type] = {target.goals.types[type], 0, target.catalog.types[type]->id,
                             target.catalog.types[type]->bits};
    for (std::size_t id = plan.first_chain; id < plan.variants.size; ++id) {
        const variant& chain = plan.variants[id];
        const goal& from =
            target.goals.goals[chain.is_conversion
                                   ? chain.from_goal
                                   : target.goal_of(*chain.rule->captures[0].operand->holder,
                                                    *chain.rule->nodes[0].type)];
        table.types[from.type].chain_sources |= 1U << from.slot;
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
inline constexpr root_table root_table_of =
    describe_roots(model_of<Target>, ranked_rules_of<Target>, plan_of<Target>);

template <class Target>
inline constexpr operation_index operation_index_of = index_operations(catalog_of<Target>);

template <class Target, std::size_t Number>
inline constexpr chunk chunk_of =
    build_chunk(model_of<Target>, plan_of<Target>, hooked_models<hooked_in<Target>>, Number);

template <class Target, std::size_t Number>
inline constexpr auto chunk_bytes =
    trim<chunk_of<Target, Number>.code.size % byte_writer::capacity>(
        chunk_of<Target, Number>.code.bytes);

template <class Target, std::size_t... Number>
constexpr auto list_chunks(std::index_sequence<Number...> /*chunks*/) {
    static_assert(!plan_of<Target>.variants.overflowed &&
                      !(chunk_of<Target, Number>.overflowed || ...),
                  "ctisel[limit-exceeded]: over 32768 commuted rules, or 128 neighbours average "
                  "over 512 bytes; simplify the largest rules");
    return std::array<const std::uint8_t*, sizeof...(Number)>{
        chunk_bytes<Target, Number>.data()...};
}

template <class Target, std::size_t... Number>
constexpr auto list_trees(std::index_sequence<Number...> /*chunks*/) {
    std::array<tree_traits, plan_of<Target>.trees.size> trees{};
    std::size_t tree = 0;
    [[maybe_unused]] const auto add = [&](const chunk& built, std::size_t number) {
        for (const tree_span& span : built.trees) {
            trees[tree] = {static_cast<std::uint8_t>(number),
                           static_cast<std::uint8_t>(plan_of<Target>.trees.items[tree].type), span};
            ++tree;
        }
    };
    (add(chunk_of<Target, Number>, Number), ...);
    return trees;
}

/// For each chain rule, the slot whose register it passes on for free; else `absent`.
template <class Target>
constexpr auto list_aliases() {
    constexpr const matcher_plan& plan = plan_of<Target>;
    std::array<std::uint8_t, plan.variants.size - plan.first_chain> aliases{};
    for (std::size_t i = 0; i != aliases.size(); ++i) {
        const variant& chain = plan.variants[plan.first_chain + i];
        const bool is_free =
            chain.is_conversion &&
            model_of<Target>.between_goals(chain.from_goal, chain.to_goal) == conversion::free;
        aliases[i] = is_free ? goals_of<Target>.goals[chain.from_goal].slot : absent;
    }
    return aliases;
}

template <class Target>
struct matcher_tables {
    using target = Target;
    using hooked = hooked_in<Target>;
    using chunk_numbers = std::make_index_sequence<plan_of<Target>.chunk_count()>;

    static constexpr std::size_t slot_count = goals_of<Target>.slot_count;
    static constexpr std::size_t first_chain_root = catalog_of<Target>.operations.size;
    static constexpr std::size_t root_count = first_chain_root + catalog_of<Target>.types.size;
    static constexpr std::size_t first_chain = plan_of<Target>.first_chain;
    static constexpr bool chains_can_outrank = root_table_of<Target>.chains_can_outrank;
    static constexpr bool has_hooks = !mp::mp_empty<hooked>::value;

    static constexpr auto chunks = list_chunks<Target>(chunk_numbers());
    static constexpr auto trees = list_trees<Target>(chunk_numbers());
    static constexpr auto aliases = list_aliases<Target>();
    static constexpr auto roots = trim<root_count + 1>(root_table_of<Target>.roots);
    static constexpr auto types = trim<catalog_of<Target>.types.size>(root_table_of<Target>.types);
    static constexpr auto goals = trim<goals_of<Target>.goals.size>(goals_of<Target>.goals.items);
    static constexpr auto standard_operations =
        trim<standard_operation_count>(operation_index_of<Target>.standard);
    static constexpr auto own_operations =
        trim<operation_index_of<Target>.own.size>(operation_index_of<Target>.own.items);

    static constexpr const std::uint8_t* chunk_with(rule_id rule) {
        return chunks[rule / rules_per_chunk];
    }
    static constexpr byte_reader record_of(rule_id rule) {
        return record_at(chunk_with(rule), rule % rules_per_chunk);
    }
    static constexpr rule_header header_of(rule_id rule) {
        byte_reader record = record_of(rule);
        return read_header(record);
    }

    /// Free conversions are so common that they bypass their records.
    static constexpr std::uint8_t alias_of(rule_id rule) {
        const std::size_t chain = rule - first_chain;
        return chain < aliases.size() ? aliases[chain] : absent;
    }

    /// These two give `unknown_number` for what the target does not mention.
    static constexpr std::uint16_t number_of(operation_id id) {
        if (static_cast<std::size_t>(id) < standard_operation_count)
            return standard_operations[static_cast<std::size_t>(id)];
        for (std::size_t low = 0, high = own_operations.size(); low < high;) {
            const std::size_t middle = (low + high) / 2;
            if (own_operations[middle].id == id) return own_operations[middle].number;
            if (own_operations[middle].id < id) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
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

} // namespace ctisel::detail
