// The pass. One walk in program order gives each value of the input its legal counterpart, and a
// second fills in the phis. Whatever has a variable number of operands or results simply takes
// their parts, lowest first.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/legalize/expander.hpp>
#include <ctisel/legalize/input.hpp>
#include <span>

namespace ctisel::inline v1::detail::legalizing {

/// The types of the registers of some values.
inline std::span<const type_id> parts_of_types(const type_layout& layout,
                                               std::span<const type_id> types, arena& memory) {
    std::size_t count = 0;
    for (const type_id each : types) count += layout.registers_for(each).count;
    const std::span<type_id> parts = memory.take_uninitialised<type_id>(count);
    if (parts.size() != count) return {};
    std::size_t next = 0;
    for (const type_id each : types)
        for (unsigned i = 0; i != layout.registers_for(each).count; ++i)
            parts[next++] = layout.registers_for(each).type;
    return parts;
}

template <class Ir>
class rewriter {
    using node = typename Ir::node;

public:
    static legal_ir run(const active_plan& plan, const Ir& ir, function_type type, arena& memory,
                        std::uint32_t first_routine) {
        if constexpr (requires { ir.overflowed(); }) {
            if (ir.overflowed())
                return legal_ir(legalize_failure{select_error::ir_overflowed, ir.size()});
        }
        rewritten made = describe(ir);
        made.signature = {parts_of_types(plan.tables.layout, type.parameters, memory),
                          parts_of_types(plan.tables.layout, type.results, memory)};
        const program_order<Ir> order(ir, memory);
        if (order.failure.cause != select_error::none) return legal_ir(order.failure);

        node_list nodes(plan.tables.layout, memory);
        if (memory.exhausted()) nodes.fail(select_error::scratch_too_small);
        rewriter(plan, ir, type, nodes, first_routine).rewrite(order);
        if (nodes.has_failed()) return legal_ir(nodes.failure());
        nodes.settle(memory, made);
        return legal_ir(made);
    }

private:
    rewriter(const active_plan& plan, const Ir& ir, function_type type, node_list& nodes,
             std::uint32_t first_routine)
        : tables_(plan.tables), ir_(ir), nodes_(nodes), expander_(plan, nodes, first_routine),
          parameters_(type.parameters), values_(nodes.borrow(ir.size())),
          parameter_starts_(nodes.borrow(type.parameters.size())) {}

    static rewritten describe([[maybe_unused]] const Ir& ir) {
        rewritten made;
        if constexpr (requires { ir.slots(); }) made.slots = ir.slots();
        if constexpr (requires { ir.cold_blocks(); }) made.cold_blocks = ir.cold_blocks();
        made.has_marks = has_marks(ir);
        return made;
    }

    void rewrite(const program_order<Ir>& order) {
        if (nodes_.has_failed()) return;
        for (std::size_t i = 1; i < parameter_starts_.size(); ++i)
            parameter_starts_[i] =
                parameter_starts_[i - 1] + tables_.layout.registers_for(parameters_[i - 1]).count;
        count_blocks(order);
        order.for_each([this](node at) { return visit(at), !nodes_.has_failed(); });
        end_block();
        order.for_each([this](node at) {
            if (!nodes_.has_failed() && ir_.operation(at) == operation_id::phi) complete_phi(at);
            return !nodes_.has_failed();
        });
        for (const node root : ir_.roots()) {
            nodes_.origin = static_cast<std::uint32_t>(ir_.index(root));
            if (ir_.index(root) >= values_.size())
                return void(nodes_.fail(select_error::malformed_ir));
            for (std::size_t i = 0; i != result_count(ir_, root); ++i)
                nodes_.push_parts(value_at(ir_.index(root) + i));
        }
    }

    // Blocks.

    std::uint32_t block_of([[maybe_unused]] node at) const {
        if constexpr (control_flow_ir<Ir>) {
            return ir_.block(at);
        } else {
            return 0;
        }
    }

    void count_blocks(const program_order<Ir>& order) {
        const auto note = [this](std::uint64_t block) {
            if (block >= block_count_ && block < no_block / 2)
                block_count_ = static_cast<std::uint32_t>(block + 1);
        };
        order.for_each([&](node at) {
            note(block_of(at));
            if (ir_.operation(at) == operation_id::label) note(raw(ir_.constant(at)));
            return true;
        });
        expander_.next_block = block_count_;
    }

    /// If the open block was cut in pieces, its successors' phis must name the last.
    void end_block() {
        if (open_block_ != no_block && nodes_.block != open_block_) {
            if (last_pieces_.empty()) last_pieces_ = nodes_.borrow(block_count_);
            if (open_block_ < last_pieces_.size()) last_pieces_[open_block_] = nodes_.block;
        }
        if constexpr (empty_block_ir<Ir>) {
            for (std::uint32_t empty = ir_.empty_block_after(open_block_);
                 empty != no_block && !nodes_.has_failed(); empty = ir_.empty_block_after(empty))
                expander_.begin_block(empty);
        }
    }

    // Nodes.

    value value_at(std::size_t index) {
        return index < values_.size() && values_[index] != no_value
                   ? values_[index]
                   : nodes_.fail(select_error::malformed_ir);
    }

    value operand(node user, std::size_t position) {
        if (position >= ir_.operand_count(user)) return no_value;
        const node source = operand_node(ir_, user, position);
        const std::size_t number = operand_result(ir_, user, position);
        if (number != 0 && number >= result_count(ir_, source))
            return nodes_.fail(select_error::malformed_ir);
        return value_at(ir_.index(source) + number);
    }

    void define(node at, std::size_t position, value made) {
        const std::size_t index = ir_.index(at) + position;
        if (index >= values_.size() || values_[index] != no_value ||
            nodes_[made].type != result_type(ir_, at, position)) {
            nodes_.fail(select_error::malformed_ir);
        } else {
            values_[index] = made;
        }
    }

    void visit(node at) {
        using enum operation_id;
        nodes_.origin = static_cast<std::uint32_t>(ir_.index(at));
        if constexpr (marked_ir<Ir>) nodes_.mark = ir_.mark(at);
        if constexpr (access_mode_ir<Ir>) nodes_.access = ir_.access(at);
        if (block_of(at) != open_block_) {
            end_block();
            expander_.begin_block(open_block_ = block_of(at));
        }
        const operation_id id = ir_.operation(at);
        const type_id type = ir_.type(at);
        const bool is_leaf = ir_.operand_count(at) == 0 && result_count(ir_, at) == 1;
        // An expansion may read a value twice, so even an undefined one must stay the same.
        if (is_leaf && (id == constant || (id == undefined && width_of(type) != 0)))
            return define(at, 0, nodes_.constant(type, id == constant ? ir_.constant(at) : 0));
        if (is_leaf && id == argument) return add_argument(at);
        if (id == phi) return add_phi(at);
        if (id == call || id == variadic_call || id == tail_call || id == ret)
            return add_transfer(at);
        if (is_among(operation_sets::expandable, action_of(id)) &&
            ir_.operand_count(at) <= max_node_operands)
            return add_operation(at);
        copy(at);
    }

    void add_operation(node at) {
        const result_values made =
            expander_.lower(action_of(ir_.operation(at)), ir_.type(at),
                            {operand(at, 0), operand(at, 1), operand(at, 2)});
        const std::size_t count = result_count(ir_, at);
        if (count > 2 || (count == 2) != (made.second != no_value))
            nodes_.fail(select_error::malformed_ir);
        if (count != 0) define(at, 0, made.first);
        if (count == 2) define(at, 1, made.second);
    }

    /// For a node that has no expansions.
    void copy(node at) {
        const std::size_t count = ir_.operand_count(at);
        value first = operand(at, 0);
        const table_indices& indices = tables_.indices;
        if (ir_.operation(at) == operation_id::jump_table &&
            indices.needs_conversion(nodes_[first].type))
            first =
                expander_
                    .lower(indices.conversion_from(nodes_[first].type), indices.widest(), {first})
                    .first;
        for (std::size_t i = 0; i != count; ++i) {
            const value given = i == 0 ? first : operand(at, i);
            if (!nodes_.is_held(given)) nodes_.fail(select_error::cannot_select);
            nodes_.push(given);
        }
        for (std::size_t i = 0; i != result_count(ir_, at); ++i)
            if (!tables_.layout.is_held(result_type(ir_, at, i)))
                nodes_.fail(select_error::cannot_select);
        const bool has_payload =
            count == 0 && is_among(operation_sets::with_payload, action_of(ir_.operation(at)));
        finish(at, has_payload ? ir_.constant(at) : 0);
    }

    /// Makes a node of the operands that were pushed, with the parts of all its results.
    void finish(node at, std::int64_t payload = 0) {
        const std::size_t count = result_count(ir_, at);
        value next = expander_.finish_with_result(ir_.operation(at),
                                                  count == 0 ? type_id::none : ir_.type(at));
        nodes_[next].payload = payload;
        for (std::size_t i = 1; i < count && !nodes_.has_failed(); ++i) {
            const type_layout::registers parts =
                tables_.layout.registers_for(result_type(ir_, at, i));
            for (unsigned part = 0; part != parts.count; ++part)
                nodes_.add_result(next, parts.type);
        }
        for (std::size_t i = 0; i != count && !nodes_.has_failed(); ++i)
            define(at, i, nodes_.assemble(result_type(ir_, at, i), next));
    }

    void add_transfer(node at) {
        const std::size_t count = ir_.operand_count(at);
        const bool counts_named = ir_.operation(at) == operation_id::variadic_call && count >= 2;
        const value named = counts_named ? count_named_parts(at) : no_value;
        if (ir_.operation(at) != operation_id::ret && !nodes_.is_held(operand(at, 0)))
            nodes_.fail(select_error::cannot_select);
        for (std::size_t i = 0; i != count; ++i) {
            if (counts_named && i == 1) {
                nodes_.push(named);
            } else {
                nodes_.push_parts(operand(at, i));
            }
        }
        finish(at);
    }

    /// The count stays an `i32` on any target, since it never reaches a register.
    value count_named_parts(node call) {
        const operand_facts named = nodes_.facts(operand(call, 1));
        if (!named.is_constant) return nodes_.fail(select_error::cannot_select);
        std::int64_t count = named.constant;
        for (std::size_t i = 2; i != ir_.operand_count(call) && i - 2 < raw(named.constant); ++i)
            count += tables_.layout.registers_for(nodes_[operand(call, i)].type).count - 1;
        return nodes_.make(operation_id::constant, named.type, {}, count);
    }

    void add_argument(node at) {
        const std::uint64_t position = raw(ir_.constant(at));
        if (position >= parameters_.size() ||
            parameters_[static_cast<std::size_t>(position)] != ir_.type(at))
            return void(nodes_.fail(select_error::malformed_ir));
        const std::int64_t start = parameter_starts_[static_cast<std::size_t>(position)];
        add_for_each_register(at, [&](type_id type, unsigned part) {
            return nodes_.make(operation_id::argument, type, {}, start + part);
        });
    }

    /// A predecessor may get another number, so each phi has labels of its own.
    void add_phi(node at) {
        const std::size_t count = ir_.operand_count(at);
        if (count == 0 || count % 2 != 0) return void(nodes_.fail(select_error::malformed_ir));
        const value first_label = expander_.label(0);
        for (std::size_t i = 2; i != count; i += 2) expander_.label(0);
        add_for_each_register(at, [&](type_id type, unsigned /*part*/) {
            for (std::size_t i = 0; i != count; ++i)
                nodes_.push(first_label + static_cast<value>(i / 2));
            return nodes_.finish_node(operation_id::phi, type);
        });
    }

    void add_for_each_register(node at, const auto& make) {
        const type_layout::registers parts = tables_.layout.registers_for(ir_.type(at));
        value next = make(parts.type, 0);
        for (unsigned part = 1; part != parts.count; ++part) make(parts.type, part);
        define(at, 0, nodes_.assemble(ir_.type(at), next));
    }

    void complete_phi(node at) {
        nodes_.origin = static_cast<std::uint32_t>(ir_.index(at));
        value first = no_value;
        nodes_.for_each_part(values_[ir_.index(at)], [&](value part) {
            if (first == no_value) first = part;
        });
        for (std::size_t i = 0; i != ir_.operand_count(at); i += 2) {
            const record& from = nodes_[operand(at, i)];
            const value arriving = operand(at, i + 1);
            if (from.operation != operation_id::label || nodes_[arriving].type != ir_.type(at))
                return void(nodes_.fail(select_error::malformed_ir));
            const std::uint64_t block = raw(from.payload);
            const std::uint32_t piece =
                block < last_pieces_.size() ? last_pieces_[static_cast<std::size_t>(block)] : 0;
            nodes_[nodes_.operands(first)[i]].payload = piece != 0 ? piece : from.payload;
            value phi = first;
            nodes_.for_each_part(arriving,
                                 [&](value part) { nodes_.operands(phi++)[i + 1] = part; });
        }
    }

    const legalizer_tables& tables_;
    const Ir& ir_;
    node_list& nodes_;
    expander expander_;
    std::span<const type_id> parameters_;
    std::span<value> values_; ///< By the input's indices.
    std::span<std::uint32_t> parameter_starts_;
    std::span<std::uint32_t> last_pieces_; ///< By block. It is zero for one that was not cut.
    std::uint32_t block_count_ = 1;
    std::uint32_t open_block_ = no_block;
};

} // namespace ctisel::inline v1::detail::legalizing
