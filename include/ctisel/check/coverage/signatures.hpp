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
