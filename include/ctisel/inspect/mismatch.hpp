// Says why a rule does not match a labelled node. The decision trees only say that it does not.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/inspect/spelling.hpp>
#include <ctisel/ir/adaptor.hpp>
#include <ctisel/model/guards.hpp>
#include <ctisel/select/matcher/plan.hpp>
#include <ctisel/select/matcher/traits.hpp>
#include <ctisel/select/node_state.hpp>
#include <string>

namespace ctisel::inline v1::detail::inspection {

template <class Workspace>
class mismatch {
    using node = typename Workspace::node;
    using state = typename Workspace::state;

public:
    std::string reason;
    /// How much of the pattern matched. Of a rule's commuted variants, the one that got farthest
    /// has the most useful reason.
    std::size_t progress = 0;

    mismatch(const target_model& target, const variant& tried, const Workspace& work, node root)
        : target_(target), rule_(*tried.rule), swapped_(tried.swapped), work_(work) {
        if (rule_.is_chain() || fits_operands(0, root)) check_guards();
    }

private:
    bool refuse(std::string why) {
        reason = std::move(why);
        return false;
    }

    bool fits_operands(std::size_t index, node at) {
        const pattern_node& wanted = rule_.nodes[index];
        if (wanted.source->kind != word::operation) return fits_payload(wanted, at);
        for (std::size_t i = 0; i < wanted.source->operation->operand_count; ++i)
            if (!fits(operand_in_pattern(rule_, swapped_, index, i), work_.operand_node(at, i),
                      work_.operand_state(at, i)))
                return false;
        return true;
    }

    bool fits(std::size_t index, node at, const state& own) {
        const pattern_node& wanted = rule_.nodes[index];
        const bool is_leaf = wanted.source->kind == word::in;
        const std::string found = spell_node(target_.catalog, work_.ir, at);
        if (own.type != target_.catalog.number_of(*wanted.type) ||
            (!is_leaf && work_.ir.operation(at) != matched_operation(*wanted.source)))
            return refuse("wants " + spell_source(rule_, swapped_, index) + " where there is " +
                          found);
        progress += is_leaf ? 1 : max_pattern_nodes;
        if (is_leaf) return fits_leaf(wanted, found, own);
        if (own.folding.shape == no_shape &&
            !(rule_.folds_volatile && own.has(is_volatile) && own.effect != no_effect))
            return refuse(found + " cannot be folded: " + obstacle_to_folding(own));
        return fits_operands(index, at);
    }

    static std::string obstacle_to_folding(const state& own) {
        if (own.has(is_volatile)) return "it is volatile";
        if (!own.has(has_effect)) return "it lies in another block";
        if (!ordered_ir<typename Workspace::ir_type>)
            return "it has an effect, and the IR has no order";
        return "it has an effect, and is shared or another effect or a block's edge lies between";
    }

    bool fits_leaf(const pattern_node& wanted, const std::string& found, const state& own) {
        const operand_model& operand = *wanted.source->operand;
        if (bound_[wanted.capture] != nullptr && bound_[wanted.capture] != &own)
            return refuse(spell(operand.name) + " would be two different values");
        bound_[wanted.capture] = &own;
        const goal& needed =
            target_.goals.goals[target_.goal_of(*operand.value_class, *wanted.type)];
        return own.slots[needed.slot] != state::no_choice ||
               refuse("no rule makes " + spell(operand.value_class->name) + " of " + found);
    }

    bool fits_payload(const pattern_node& wanted, node at) {
        const term& source = *wanted.source;
        const std::int64_t value = canonical_constant(work_.ir.constant(at), wanted.type->bits);
        const bool is_literal = source.kind == word::lit;
        if (!is_literal) payloads_[wanted.capture] = value;
        if (is_literal ? value == source.value : admits(*source.operand, value)) return true;
        return refuse(std::to_string(value) + " is not " +
                      (is_literal ? spell_expression(source) : spell_operand(*source.operand)));
    }

    void check_guards() {
        ++progress;
        const auto value_of = [&](const term& leaf) {
            return payloads_[rule_.find_capture(leaf.name)];
        };
        for (const term* condition : rule_.conditions)
            if (reason.empty() && evaluate_immediate(*condition, value_of) == 0)
                reason = spell_expression(*condition) + " does not hold";
        const auto [needs, lacks] = condition_of(target_.catalog, *rule_.syntax);
        const feature_set present{work_.features.low, work_.features.high};
        if (reason.empty())
            reason = spell_condition(target_.catalog, {needs - present, lacks & present});
        if (reason.empty())
            reason = rule_.has_hooks ? "its hook refuses"
                                     : "the node has other results or operands than the pattern";
    }

    const target_model& target_;
    const rule_model& rule_;
    std::uint32_t swapped_;
    const Workspace& work_;
    const state* bound_[max_pattern_nodes]{};
    std::int64_t payloads_[max_pattern_nodes]{};
};

} // namespace ctisel::inline v1::detail::inspection
