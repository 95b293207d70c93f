// Labels an adoption's DAG with the cheapest rule for each goal, as the selector does at run time.
// One cover serves both objectives, so it goes by cycles, and then by bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/legalize/adoption/expanded_dag.hpp>

namespace ctisel::inline v1::detail::legalizing {

/// How a node gets to one of its goals.
struct dag_label {
    enum kind : std::uint8_t { unreached, given, by_rule, by_chain };

    kind how;
    std::uint16_t which; ///< A position among the usable rules, or among the chain links.
    std::int64_t cost;
};

/// The nodes that a rule's names stand for.
struct captured_nodes {
    std::uint8_t nodes[max_pattern_nodes];
};

class dag_cover {
public:
    using node = expanded_dag::node;

    node stuck = 0; ///< The first node that no rule selects.

    constexpr dag_cover(const adoption_context& context, const adoption& adopted,
                        const expanded_dag& dag)
        : context_(context), target_(*context.target), known_(context.known_for(adopted)),
          dag_(dag), nodes_(dag.nodes.items) {
        for (const node each : dag.statements) count_use(each);
        for (const node each : dag.results) count_use(each);
    }

    static constexpr std::int64_t weigh(const cost& price) {
        return 256 * price.cycles + price.bytes;
    }

    /// A node is labelled when it is first asked about, so an immediate never is.
    constexpr const dag_label& label_of(node at, std::size_t slot) {
        if (!is_labelled_[at]) label(at);
        return labels_[at][slot];
    }

    constexpr std::uint8_t slot_for(const class_model& value_class, type_id type) const {
        return slot_of(target_, value_class, standard_types[static_cast<std::size_t>(type)]);
    }
    constexpr std::uint8_t default_slot(type_id type) const {
        return type == type_id::none ? 0 : slot_for(context_.default_class(type), type);
    }
    /// For a call, or a node that `regroups`: the goal that its operands must be in.
    constexpr std::uint8_t slot_of_parts(const dag_node& user) const {
        const type_id operand = nodes_[user.operands[0]].type;
        if (user.what == action::from_halves)
            return slot_for(*context_.default_class(user.type).parent, operand);
        if (user.what != action::routine) return default_slot(operand);
        const instruction_model& call = *dag_.emit_of(user).children[0]->instruction;
        return slot_in(*call.operands[call.operands.size - 1], operand);
    }

    constexpr bool matches(const rule_model& rule, node at, captured_nodes& found,
                           std::size_t position = 0) const {
        const pattern_node& wanted = rule.nodes.items[position];
        const dag_node& given = nodes_[at];
        const term& source = *wanted.source;
        if (wanted.type->id != given.type) return false;
        if (source.kind == word::lit)
            return given.is_known() &&
                   given.offset == canonical_constant(source.value, width_of(given.type));
        if (source.kind != word::operation) {
            if (source.kind != word::in && (source.kind != word::imm || !passes(given, source)))
                return false;
            if (rule.captures.items[wanted.capture].node == position)
                found.nodes[wanted.capture] = at;
            return found.nodes[wanted.capture] == at;
        }
        if (position != 0 && (uses_[at] != 1 || source.operation->id != operation_of(given.what)))
            return false;
        return match_operands(rule, position, given.operands, found) ||
               ((rule.swappable >> position & 1U) != 0 &&
                match_operands(rule, position, {given.operands[1], given.operands[0]}, found));
    }

private:
    constexpr void count_use(node at) {
        if (at == 0 || uses_[at]++ != 0) return;
        for (const node each : nodes_[at].operands) count_use(each);
    }

    constexpr bool passes(const dag_node& given, const term& immediate) const {
        const guard_set& guards = *immediate.operand;
        if (!given.is_constant()) return false;
        if (given.slope == 0) return admits(guards, given.offset);
        const constant_range range = dag_.range_of(given);
        return guards.is_plain() && guards.multiple == 1 && range.lowest >= guards.lowest &&
               range.highest <= guards.highest;
    }

    constexpr bool match_operands(const rule_model& rule, std::size_t user,
                                  const node (&given)[max_node_operands],
                                  captured_nodes& found) const {
        const pattern_node* pattern = rule.nodes.items;
        for (std::size_t at = user + 1, i = 0; at != user + pattern[user].extent;
             at += pattern[at].extent)
            if (!matches(rule, given[i++], found, at)) return false;
        return true;
    }

    constexpr void label(node at) {
        is_labelled_[at] = true;
        const dag_node& it = nodes_[at];
        if (it.type != type_id::none && !context_.default_class(it.type).is_register_class) {
            if (stuck == 0) stuck = at;
            return;
        }
        if (it.what == action::operand) {
            labels_[at][default_slot(it.type)] = {dag_label::given, 0, 0};
        } else if (it.what == action::routine ||
                   dag_.regroups(it.what, it.type, nodes_[it.operands[0]].type)) {
            label_parts(at);
        } else {
            try_rules(at);
        }
        follow_chains(at);
        if (stuck == 0 && labels_[at][default_slot(it.type)].how == dag_label::unreached)
            stuck = at;
    }

    constexpr void label_parts(node at) {
        const dag_node& it = nodes_[at];
        std::int64_t sum = 0;
        for (const node each : it.operands) {
            if (each == 0) continue;
            const dag_label& part = label_of(each, slot_of_parts(it));
            if (part.how == dag_label::unreached) return;
            sum += part.cost;
        }
        std::uint8_t slot = default_slot(it.type);
        if (it.what == action::routine) {
            const instruction_model& call = *dag_.emit_of(it).children[0]->instruction;
            slot = slot_in(*call.operands[0], it.type);
            sum += weigh(call.cost);
        } else if (it.what != action::from_halves) {
            slot = slot_for(*context_.default_class(nodes_[it.operands[0]].type).parent, it.type);
        }
        labels_[at][slot] = {dag_label::given, 0, sum};
    }

    /// The goal of a value that an operand of a call holds, or holds a half of.
    constexpr std::uint8_t slot_in(const operand_model& holder, type_id type) const {
        return holder.value_class->find(type) != not_found ? slot_for(*holder.value_class, type)
                                                           : default_slot(type);
    }

    constexpr void try_rules(node at) {
        const dag_node& it = nodes_[at];
        const action what = it.is_constant() ? action_of(operation_id::constant) : it.what;
        const usable_rule* rules = context_.rules.items;
        captured_nodes found{};
        for (std::uint16_t next = context_.first_rule[static_cast<std::size_t>(what)]
                                                     [static_cast<std::size_t>(it.type)];
             next != 0; next = rules[next].next)
            if (follows(rules[next].condition, known_) && matches(*rules[next].rule, at, found))
                try_rule(at, next, found);
    }

    constexpr void try_rule(node at, std::uint16_t number, const captured_nodes& found) {
        const rule_model& rule = *context_.rules.items[number].rule;
        std::int64_t sum = weigh(rule.cost);
        for (std::size_t i = 0; i != rule.captures.size; ++i) {
            const operand_model& wanted = *rule.captures.items[i].operand;
            if (wanted.kind != word::in) continue;
            const dag_label& leaf = label_of(
                found.nodes[i], slot_for(*wanted.value_class, nodes_[found.nodes[i]].type));
            if (leaf.how == dag_label::unreached) return;
            sum += leaf.cost;
        }
        dag_label& known =
            labels_[at][rule.results.size == 0
                            ? 0
                            : slot_for(*rule.results[0].value_class, nodes_[at].type)];
        if (known.how == dag_label::unreached || sum < known.cost ||
            (sum == known.cost && outranks(rule, *context_.rules.items[known.which].rule)))
            known = {dag_label::by_rule, number, sum};
    }

    constexpr void follow_chains(node at) {
        const index_range links =
            context_.chains->of_type[static_cast<std::size_t>(nodes_[at].type)];
        dag_label* own = labels_[at];
        for (bool changed = true; changed;) {
            changed = false;
            for (std::uint32_t i = links.first; i != links.end; ++i) {
                const chain_link& link = context_.chains->links.items[i];
                if (own[link.from].how == dag_label::unreached) continue;
                const std::int64_t sum = own[link.from].cost + weigh(link.cost);
                if ((own[link.to].how != dag_label::unreached && sum >= own[link.to].cost) ||
                    !follows(link.condition, known_) ||
                    (link.order != not_found && target_.members.rules.items[link.order]->has_hooks))
                    continue;
                own[link.to] = {dag_label::by_chain, static_cast<std::uint16_t>(i), sum};
                changed = true;
            }
        }
    }

    const adoption_context& context_;
    const target_model& target_;
    feature_condition known_;
    const expanded_dag& dag_;
    const dag_node* nodes_;
    std::uint8_t uses_[max_dag_nodes]{};
    bool is_labelled_[max_dag_nodes]{};
    dag_label labels_[max_dag_nodes][max_slots]{};
};

} // namespace ctisel::inline v1::detail::legalizing
