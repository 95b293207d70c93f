// Makes one operation legal. If the plan has an expansion for it, that is run, and each operation
// that it makes is treated in the same way. So the recursion is only as deep as the plan.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/legalize/simplify.hpp>
#include <span>
#include <utility>

namespace ctisel::inline v1::detail::legalizing {

struct result_values {
    value first = no_value;
    value second = no_value;
};

class expander {
public:
    /// A test for a trap ends a block. The new blocks are numbered from here on.
    std::uint32_t next_block = 0;

    expander(const active_plan& plan, node_list& nodes, std::uint32_t first_routine)
        : plan_(plan), layout_(plan.tables.layout), nodes_(nodes), first_routine_(first_routine) {}

    /// For a node of the input, which may be ill typed.
    result_values lower(action what, type_id type, operand_values given) {
        if (nodes_.has_failed()) return {};
        const operand_facts a = nodes_.facts(given.a);
        const operand_facts b = nodes_.facts(given.b);
        if (is_conversion(what) && only_regroups(layout_, what, type, a.type))
            return {regroup(what, type, given)};
        if (is_idle_shift(what, b) && a.type == b.type) return {given.a};
        const plan_query query = query_for(what, type, a, b);
        const plan_entry* const entry = plan_.find(query);
        if (entry == nullptr) return keep(what, type, given);
        if (swaps_operands(what, a, b)) std::swap(given.a, given.b);
        return expand(*entry, plan_.instance_of(*entry, query), given);
    }

    /// Opens a block. Its label stays in it, so that it is never empty.
    void begin_block(std::uint32_t number) {
        nodes_.block = number;
        nodes_.keep(label(number));
    }

    value label(std::uint32_t block) {
        return nodes_.make(operation_id::label, type_id::label, {}, block);
    }

    /// Makes a node of the operands that were pushed, with the registers of one result.
    value finish_with_result(operation_id operation, type_id type) {
        const type_layout::registers parts = layout_.registers_for(type);
        const value made = nodes_.finish_node(operation, parts.type);
        for (unsigned i = 1; i != parts.count; ++i) nodes_.add_result(made, parts.type);
        return made;
    }

private:
    /// A running expansion. It has two words for each node, for its results.
    struct frame {
        const plan_entry& entry;
        const instance& code;
        operand_values given;
        std::span<value> values;

        value& first(std::uint8_t at) const { return values[2 * std::size_t{at}]; }
        value& second(std::uint8_t at) const { return values[2 * std::size_t{at} + 1]; }
    };

    result_values make(action what, type_id type, operand_values given) {
        const value simpler = nodes_.has_failed() ? no_value : simplify(nodes_, what, type, given);
        return simpler != no_value ? result_values{simpler} : lower(what, type, given);
    }

    value regroup(action what, type_id type, operand_values given) {
        const bool joins = what == action::from_halves;
        if (given.c != no_value ||
            nodes_[given.b].type != (joins ? nodes_[given.a].type : type_id::none))
            return nodes_.fail(select_error::malformed_ir);
        const bool is_whole =
            !layout_.is_held(type) && layout_.part_of(type) == nodes_[given.a].type;
        if (is_whole) return nodes_.make(operation_of(what), type, {given.a, given.b});
        return nodes_.operands(given.a)[what == action::upper_half ? 1 : 0];
    }

    result_values keep(action what, type_id type, operand_values given) {
        if (what == action::any_extend || !layout_.is_held(type) || !nodes_.is_held(given.a) ||
            !nodes_.is_held(given.b) || !nodes_.is_held(given.c))
            return {nodes_.fail(select_error::cannot_select)};
        const value made = nodes_.make(operation_of(what), type, {given.a, given.b, given.c});
        const type_id second = second_result_type(what, type, nodes_[given.a].type);
        return {made, second == type_id::none ? no_value : nodes_.add_result(made, second)};
    }

    result_values expand(const plan_entry& entry, const instance& code, operand_values given) {
        const program_header& header = plan_.tables.programs[entry.program].header;
        const frame running{entry, code, given, nodes_.borrow(2 * std::size_t{header.node_count})};
        if (nodes_.has_failed()) return {};
        const value operands[max_node_operands] = {given.a, given.b, given.c};
        for (std::uint8_t i = 0; i != max_node_operands; ++i) {
            const bool is_taken = i < header.operand_count;
            if (nodes_[operands[i]].type != (is_taken ? code.type_at(i) : type_id::none))
                return {nodes_.fail(select_error::malformed_ir)};
            if (is_taken) running.first(i) = operands[i];
        }
        for (const std::uint8_t statement : header.statements) value_at(running, statement);
        const result_values made{value_at(running, header.results[0]),
                                 value_at(running, header.results[1])};
        nodes_.release(running.values);
        return made;
    }

    /// Makes a node when it is first needed, so that an arm which is not chosen costs nothing.
    value value_at(const frame& running, std::uint8_t at) {
        if (at == absent || nodes_.has_failed()) return no_value;
        if (running.first(at) == no_value) {
            const result_values made = run_node(running, at);
            running.first(at) = made.first;
            running.second(at) = made.second;
        }
        return running.first(at);
    }

    result_values run_node(const frame& running, std::uint8_t at) {
        const instance& code = running.code;
        const node_code& node = code.nodes[at];
        const std::uint8_t* given = node.operands;
        const type_id type = code.type_at(at);
        if (node.is_constant) return {nodes_.constant(type, code.constant_at(at))};
        if (const std::uint8_t arm = code.chosen_arm(at); arm != absent)
            return {value_at(running, arm)};
        switch (node.what) {
        case action::second_result:
            return value_at(running, given[0]), result_values{running.second(given[0])};
        case action::one_at_a_time: return {repeat(running, code.nodes[given[0]], type)};
        case action::routine:
            return {call(first_routine_ + running.entry.routine, type, running.given)};
        case action::trap_unless: return trap_unless(value_at(running, given[0])), result_values{};
        default:
            return make(node.what, type,
                        {value_at(running, given[0]), value_at(running, given[1]),
                         value_at(running, given[2])});
        }
    }

    value repeat(const frame& running, const node_code& shift, type_id type) {
        value moved = value_at(running, shift.operands[0]);
        for (std::uint64_t left = raw(running.code.constant_at(shift.operands[1])) % width_of(type);
             left != 0; --left)
            moved = make(shift.what, type, {moved, nodes_.constant(type, 1)}).first;
        return moved;
    }

    value call(std::uint32_t routine, type_id type, operand_values given) {
        nodes_.push(nodes_.make(operation_id::symbol, layout_.pointer, {}, routine));
        for (const value each : {given.a, given.b, given.c})
            if (each != no_value) nodes_.push_parts(each);
        value made = finish_with_result(operation_id::call, type);
        nodes_.keep(made, false); // A routine has no effect.
        return nodes_.assemble(type, made);
    }

    void trap_unless(value is_safe) {
        if (const operand_facts known = nodes_.facts(is_safe);
            known.is_constant && known.constant != 0)
            return;
        const std::uint32_t trapping = next_block++;
        const std::uint32_t onward = next_block++;
        nodes_.make(operation_id::branch, type_id::none, {is_safe, label(onward)});
        begin_block(trapping);
        nodes_.make(operation_id::trap, type_id::none);
        begin_block(onward);
    }

    const active_plan& plan_;
    const type_layout& layout_;
    node_list& nodes_;
    std::uint32_t first_routine_;
};

} // namespace ctisel::inline v1::detail::legalizing
