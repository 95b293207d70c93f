// What a target offers to the generator. It is read from the target's `legal` attributes, so a new
// operation is generated as soon as a target declares it.
#pragma once

#include "targets/random_programs/program.hpp"
#include <ctisel/check/coverage/signatures.hpp>
#include <map>
#include <set>

namespace harness::random_programs {

struct typed_operation {
    op operation;
    std::vector<type_id> results;
    std::vector<type_id> operands;

    bool mentions(type_id type) const {
        return std::ranges::count(results, type) + std::ranges::count(operands, type) != 0;
    }

    friend auto operator<=>(const typed_operation&, const typed_operation&) = default;
};

class repertoire {
public:
    const subject& tested;
    std::set<typed_operation> legal; ///< All but those that change control or name a register.
    std::vector<type_id> types;
    std::vector<type_id> table_indices;
    std::vector<type_id> pinned_types;
    type_id pointer = type_id::none;
    register_set preserved;  ///< By calls.
    register_set reservable; ///< By a program.

    explicit repertoire(const subject& target) : tested(target) {
        for_each_legal_list(tested.facts.target.members,
                            [&](const term& promise, list<const term*> operations) {
                                for (const term* each : operations)
                                    signature_enumerator(promise, *each->operation)
                                        .for_each([&](const detail::signature& typed) {
                                            add(typed);
                                            return true;
                                        });
                            });
        for (const typed_operation& each : legal) {
            if (each.operation == op::constant) types.push_back(each.results[0]);
            if (each.operation == op::symbol) pointer = each.results[0];
            auto& choices = each.results.empty() ? statements_ : producers_[each.results[0]];
            choices.insert(choices.end(), is_often_folded(each.operation) ? 4 : 1, &each);
        }
        for (const register_sequence& each : tested.calls.saved)
            for (const register_unit unit : each.units)
                if (unit != tested.calls.link_register)
                    preserved |=
                        register_set::of(unit, tested.tables.classes[each.register_class].span);
        reservable = preserved;
        // Arguments can fill all of a Cortex-M's other registers, and some calls need one more.
        for (const register_sequence& each : tested.calls.saved)
            if (tested.isa.is_bare())
                reservable -= register_set::of(each.units.front(),
                                               tested.tables.classes[each.register_class].span);
    }
    repertoire(const repertoire&) = delete;
    repertoire& operator=(const repertoire&) = delete;

    const typed_operation& producer_of(type_id type, luck& random) const {
        return *random.among(producers_.at(type));
    }
    const typed_operation& statement(luck& random) const { return *random.among(statements_); }

    /// For `function_info::parameters`.
    std::uint8_t parameter_class(type_id type) const {
        const goal& passed = tested.facts.target.goals.goals[goals_for(type).for_calls];
        return static_cast<std::uint8_t>(passed.register_class |
                                         (passed.kind == goal_kind::register_pair ? as_pair : 0));
    }

    /// Whether `machine_register` can read the type from a register that may hold any bits. The
    /// interpreter keeps a value for each unit, so a register that joins two is left out.
    bool can_read(register_unit unit, type_id type) const {
        const std::uint8_t number = goals_for(type).for_unknown_bits;
        if (number == absent || (type == type_id::f32 && tested.isa.boxes_floats)) return false;
        const goal& held = tested.facts.target.goals.goals[number];
        if (held.kind != goal_kind::one_register) return false;
        const auto& holder = tested.tables.classes[held.register_class];
        return holder.units.contains(unit) && holder.span == 1;
    }

private:
    /// Most patterns of several nodes are made of these.
    static bool is_often_folded(op operation) {
        constexpr op common[] = {op::add,     op::sub,  op::mul,   op::bit_and, op::bit_or,
                                 op::bit_xor, op::shl,  op::lshr,  op::ashr,    op::sext,
                                 op::zext,    op::load, op::select};
        return std::ranges::count(common, operation) != 0;
    }

    const type_goals& goals_for(type_id type) const {
        const target_model& target = tested.facts.target;
        return target.goals.types[target.catalog.number_of(model_of_type(type))];
    }

    void add(const detail::signature& typed) {
        const operation_model& operation = *typed.operation;
        if (operation.id == op::jump_table) table_indices.push_back(typed.operand(0).id);
        if (operation.id == op::write_register) pinned_types.push_back(typed.operand(0).id);
        const operation_kind kind = row_of(operation.id).kind;
        if (kind == operation_kind::control || kind == operation_kind::pinned) return;
        typed_operation made{operation.id, {}, {}};
        for (std::size_t i = 0; i < operation.signature.size; ++i)
            (i < operation.result_count ? made.results : made.operands)
                .push_back(typed.types[i]->id);
        // Arm's narrower integers are left to the legaliser's own tests, as those of the others
        // are.
        for (const type_id narrow : {type_id::i8, type_id::i16})
            if (tested.isa.is_bare() && made.mentions(narrow)) return;
        legal.insert(made);
    }

    std::map<type_id, std::vector<const typed_operation*>> producers_;
    std::vector<const typed_operation*> statements_;
};

} // namespace harness::random_programs
