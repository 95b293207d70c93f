// The typed operations that a target's `legal` attributes stand for.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/model/target.hpp>

namespace ctisel::inline v1::detail {

struct signature {
    const operation_model* operation;
    const type_model* types[max_results + max_operands]; ///< The results', then the operands'.

    constexpr const type_model& operand(std::size_t position) const {
        return *types[operation->result_count + position];
    }
};

/// Visits each `legal` attribute with each of its lists of operations.
template <class Visit>
constexpr void for_each_legal_list(const target_members& members, const Visit& visit) {
    for (const term* attribute : members.attributes) {
        if (attribute->kind != word::legal) continue;
        for (const term* part : attribute->children)
            if (part->kind == word::operations) visit(*attribute, part->children);
    }
}

constexpr bool has_fitting_widths(const signature& typed) {
    const operation_model& operation = *typed.operation;
    if (operation.memory_bits != 0 && operation.signature.size != 0) {
        const std::size_t value = operation.has(stores) ? operation.signature.size - 1 : 0;
        if (operation.signature[value]->kind == word::type_variable &&
            typed.types[value]->bits <= operation.memory_bits)
            return false;
    }
    if (operation.width == width_relation::unrelated || operation.result_count == 0 ||
        operation.operand_count == 0)
        return true;
    const type_model& result = *typed.types[0];
    const type_model& operand = typed.operand(0);
    if (operation.width == width_relation::wider) return result.bits > operand.bits;
    if (operation.width == width_relation::narrower) return result.bits < operand.bits;
    return result.bits == operand.bits && result.id != operand.id;
}

/// The standard types of which some constant can get into a register, at once or through a form.
constexpr type_set types_with_constants(const target_model& target) {
    type_set found = 0;
    type_set in_forms[max_classes]{};
    type_set out_of_forms[max_classes]{};
    for (std::size_t i = 0; i < target.members.rules.size; ++i) {
        const rule_model& rule = *target.members.rules.items[i];
        const pattern_node& root = rule.nodes.items[0];
        if (rule.nodes.size != 1 || !root.type->is_standard()) continue;
        const type_set type = only_type(root.type->id);
        if (rule.is_chain()) {
            if (!produces_form(rule))
                out_of_forms[target.catalog.number_of(*root.source->operand->value_class)] |= type;
        } else if (matched_operation(*root.source) == operation_id::constant) {
            (produces_form(rule) ? in_forms[target.catalog.number_of(*rule.results[0].value_class)]
                                 : found) |= type;
        }
    }
    for (std::size_t i = 0; i < target.catalog.classes.size; ++i)
        found |= in_forms[i] & out_of_forms[i];
    return found;
}

/// The standard types that the legaliser leaves in registers of their own. A class may hold a
/// narrow integer just so that some instructions can name it, and then no rule puts a constant
/// there.
constexpr type_set types_in_registers(const target_model& target) {
    const type_set with_constants = types_with_constants(target);
    type_set held = 0;
    bool is_narrow = false;
    for (std::size_t type = standard_type_count; type-- > 0;) {
        const type_set bit = type_set{1} << type;
        const bool is_integer = standard_types[type].kind == type_kind::integer;
        if (target.goals.types[type].for_phis == absent ||
            (is_integer && is_narrow && (with_constants & bit) == 0))
            continue;
        held |= bit;
        is_narrow |= is_integer;
    }
    return held;
}

/// Whether, in a target that has expansions, the legaliser's plan answers for a signature.
constexpr bool is_left_to_plan(type_set held, const signature& typed) {
    const operation_row& row = row_of(typed.operation->id);
    bool is_planned = is_expandable(row) || row.id == operation_id::jump_table;
    for (std::size_t i = 0; i < typed.operation->signature.size; ++i) {
        const type_model& type = *typed.types[i];
        if (!type.is_standard()) return false;
        is_planned |= type.bits > 1 && (held & only_type(type.id)) == 0;
    }
    return is_planned && row.kind != operation_kind::none;
}

/// The well-typed uses of one operation under one `legal`.
class signature_enumerator {
public:
    constexpr signature_enumerator(const term& legal, const operation_model& operation)
        : legal_(legal), typed_{&operation, {}} {
        for (std::size_t i = 0; i < legal.children.size; ++i) {
            const term& part = *legal.children.items[i];
            if (part.kind == word::results) results_ = part.children;
            if (part.kind == word::takes) takes_ = part.children;
        }
    }

    /// Stops, and returns false, as soon as `visit` does.
    template <class Visit>
    constexpr bool for_each(const Visit& visit, std::size_t place = 0) {
        const operation_model& operation = *typed_.operation;
        if (place == operation.signature.size) return !has_fitting_widths(typed_) || visit(typed_);
        const term& declared = *operation.signature.items[place];
        if (operation.same_as[place] != place)
            return choose(visit, place, *typed_.types[operation.same_as[place]]);
        if (declared.kind == word::value_type) return choose(visit, place, *declared.type);
        for (std::size_t other = place; other < operation.signature.size; ++other)
            if (operation.same_as[other] == place && stated_for(other).kind == word::value_type)
                return choose(visit, place, *stated_for(other).type);
        for (const term* part : legal_.children) {
            if (part->kind != word::types) continue;
            for (const term* type : part->children)
                if (!choose(visit, place, *type->type)) return false;
        }
        return true;
    }

private:
    /// What `results` or `takes` says of a place; else `no_term`.
    constexpr const term& stated_for(std::size_t place) const {
        const std::size_t result_count = typed_.operation->result_count;
        if (place < result_count) return place < results_.size ? *results_.items[place] : no_term;
        return place - result_count < takes_.size ? *takes_.items[place - result_count] : no_term;
    }

    template <class Visit>
    constexpr bool choose(const Visit& visit, std::size_t place, const type_model& type) {
        if (!allows(*typed_.operation->signature.items[place], type)) return true;
        if (results_.size + takes_.size != 0 && stated_for(place).kind != word::foreign &&
            !allows(stated_for(place), type))
            return true;
        typed_.types[place] = &type;
        return for_each(visit, place + 1);
    }

    const term& legal_;
    signature typed_;
    list<const term*> results_{};
    list<const term*> takes_{};
};

} // namespace ctisel::inline v1::detail
