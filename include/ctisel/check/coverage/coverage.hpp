// Proves that every well-typed DAG of a target's legal operations can be selected, by induction
// over the DAG.
//
// Any operand may be a phi, which is only in its type's default class, and any value may feed a
// phi. So each signature needs a cover from default classes to the default class, and then every
// DAG has one. Patterns of several operations never count, since sharing or order may keep their
// nodes apart.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/check/coverage/dead_ends.hpp>
#include <ctisel/check/coverage/query.hpp>
#include <ctisel/check/resumable.hpp>

namespace ctisel::inline v1::detail {

inline constexpr std::size_t max_signatures_of_operation = 256;

class coverage_check {
public:
    constexpr coverage_check(const rule_index& index, gap_list& gaps)
        : index_(index), target_(index.target), gaps_(gaps) {}

    /// Checks the legal signatures from a position on, until the work for one evaluation is spent.
    /// Returns where to resume.
    constexpr std::size_t run(std::size_t first) {
        next_ = {first / positions_per_operation, first % positions_per_operation / 2,
                 first % 2 == 0 ? effort::quick : effort::thorough};
        std::size_t start = 0;
        for_each_legal_list(target_.members, [&](const term& legal, list<const term*> operations) {
            while (next_.operation >= start && next_.operation < start + operations.size &&
                   !is_spent_)
                check_operation(legal, *operations.items[next_.operation - start]);
            start += operations.size;
        });
        for (std::size_t type = 0; type < target_.catalog.types.size; ++type)
            if (((used_types_ >> type) & 1U) != 0) check_call_class(type);
        if (next_.operation >= start) return not_found;
        return next_.operation * positions_per_operation + 2 * next_.signature +
               (next_.spent == effort::quick ? 0 : 1);
    }

private:
    struct position {
        std::size_t operation;
        std::size_t signature;
        effort spent;
    };
    static constexpr std::size_t positions_per_operation = 2 * (max_signatures_of_operation + 1);

    /// Where a quick search gives up, the next evaluation starts with a thorough one.
    constexpr void check_operation(const term& legal, const term& operation) {
        if (!target_.members.restriction.allows(operation.operation->id)) {
            ++next_.operation;
            return;
        }
        std::size_t count = 0;
        signature_enumerator(legal, *operation.operation).for_each([&](const signature& typed) {
            if (++count <= next_.signature) return true;
            if (count > max_signatures_of_operation) return false;
            is_spent_ = work_ >= work_per_evaluation;
            if (is_spent_) return false;
            if (is_allowed(typed) && !(has_plan_ && is_left_to_plan(held_, typed)) &&
                has_registers(typed) && !is_given(*typed.operation) &&
                !check_signature(typed, operation, next_.spent, next_.spent == effort::quick)) {
                next_.spent = effort::thorough;
                is_spent_ = true;
                return false;
            }
            next_ = {next_.operation, count, effort::quick};
            return true;
        });
        if (is_spent_) return;
        next_ = {next_.operation + 1, 0, effort::quick};
        is_spent_ = work_ >= work_per_evaluation;
        // With no signature or too many, passing would claim more than has been shown.
        if (count != 0 && count <= max_signatures_of_operation) return;
        coverage_gap found{};
        found.dag << operation.name;
        found.circumstances << (count == 0 ? "at the types in its legal, as none fits it"
                                           : "at over 256 signatures; split its legal");
        gaps_.push(found);
    }

    constexpr bool is_allowed(const signature& typed) const {
        const restriction& restricted = target_.members.restriction;
        for (std::size_t i = 0; restricted.is_given() && i < typed.operation->signature.size; ++i)
            if (!restricted.allows(*typed.types[i])) return false;
        return true;
    }

    constexpr bool has_registers(const signature& typed) {
        for (std::size_t i = 0; i < typed.operation->signature.size; ++i) {
            if (typed.types[i]->id == type_id::label) continue;
            const std::size_t type = target_.catalog.number_of(*typed.types[i]);
            if (type != not_found && target_.goals.types[type].for_phis != absent) {
                used_types_ |= type_set{1} << type;
                continue;
            }
            coverage_gap found{};
            found.dag << typed;
            found.circumstances << "as no register class holds " << typed.types[i]->name;
            gaps_.push(found);
            return false;
        }
        return true;
    }

    /// The selector copies to and from pinned registers itself. It also supplies some leaves,
    /// unless the target has rules for them.
    constexpr bool is_given(const operation_model& operation) const {
        if (operation.id == operation_id::label || operation.id == operation_id::phi) return true;
        if (row_of(operation.id).kind == operation_kind::pinned) return true;
        if (row_of(operation.id).kind != operation_kind::incoming) return false;
        for (const type_model* type : target_.catalog.types) {
            const term& leaf = *leaf_operations[target_.catalog.number_of(operation.id)];
            const pattern_node alone{&leaf, type, absent, 0, 1, absent};
            const index_range group = index_.groups.with_shape(mix(shape_seed(alone), 0));
            for (std::size_t i = group.first; i < group.end; ++i)
                if (can_apply(target_, *target_.members.rules[index_.groups.rules[i].order]))
                    return false;
        }
        return true;
    }

    /// Returns false, and notes no gap, if the search gives up and will be repeated.
    constexpr bool check_signature(const signature& typed, const term& operation,
                                   effort spent = effort::quick, bool may_repeat = false) {
        work_ += 3 * typed.operation->signature.size;
        coverage_query node(index_, work_);
        node.ask_about(typed, operation);
        if (!node.finds_gap({}, spent)) return true;
        if (node.is_undecided() && may_repeat) return false;
        coverage_gap found = node.gap();
        found.dag << (node.has_other_register() ? "phi(" : "") << typed;
        if (typed.operation->id == operation_id::constant && !found.is_undecided)
            found.dag << " " << node.constant();
        found.dag << (node.has_other_register() ? ")" : "");
        gaps_.push(found);
        return true;
    }

    /// Arguments and the results of calls come in the arrival class, and further operands leave
    /// in the call class.
    constexpr void check_call_class(std::size_t type) {
        const type_goals& own = target_.goals.types[type];
        const type_model& held = *target_.catalog.types[type];
        const term& argument = term_of<dsl::op::argument<>>;
        if (!is_given(*argument.operation))
            check_signature({argument.operation, {&held}}, argument);
        if (own.for_arrivals != own.for_phis)
            check_transfer(own.for_arrivals, own.for_phis, text_of<"phi">, argument.name);
        if (own.for_calls == own.for_phis) return;
        const term* variadic = &no_term;
        for_each_legal_list(target_.members, [&](const term&, list<const term*> operations) {
            for (const term* each : operations)
                if (each->operation->has(takes_any_operands) &&
                    each->operation->id != operation_id::phi &&
                    target_.members.restriction.allows(each->operation->id))
                    variadic = each;
        });
        if (variadic->kind == word::operation)
            check_transfer(own.for_phis, own.for_calls, variadic->name, text_of<"phi">);
    }

    constexpr void check_transfer(std::size_t from, std::size_t to, const text& user,
                                  const text& source) {
        coverage_query transfer(index_, work_);
        transfer.ask_about(from, to);
        if (!transfer.finds_gap()) return;
        coverage_gap found = transfer.gap();
        found.dag << user << "(" << source << ":"
                  << target_.catalog.types[target_.goals.goals[from].type]->name << ")";
        gaps_.push(found);
    }

    const rule_index& index_;
    const target_model& target_;
    gap_list& gaps_;
    bool has_plan_ = target_.members.has_plan();
    type_set held_ = has_plan_ ? types_in_registers(target_) : 0;
    position next_{};
    std::size_t work_ = 0;
    bool is_spent_ = false;
    type_set used_types_ = held_; ///< A plan may use any.
};

constexpr partial_result<gap_list> find_gaps(const rule_index& index, std::size_t first) {
    partial_result<gap_list> part{};
    part.next = coverage_check(index, part.result).run(first);
    return part;
}

template <class Target>
struct gaps_in {
    static constexpr auto run(std::size_t first) { return find_gaps(rule_index_of<Target>, first); }
};

template <class Target>
inline constexpr gap_list dead_ends_of = find_dead_ends(rule_index_of<Target>);

template <class Target>
constexpr finding_list check_coverage() {
    reporter out{model_of<Target>};
    if constexpr (members_of<Target>.has_attribute(word::legal)) {
        for_each_partial_result<gaps_in<Target>>(
            [&out](const gap_list& gaps) { report_gaps(out, gaps); });
        report_gaps(out, dead_ends_of<Target>);
    }
    return out.found;
}

} // namespace ctisel::inline v1::detail
