// The last pass, in program order: emits each node's demanded goals in the node's own place.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <ctisel/select/detail/run_record.hpp>

namespace ctisel::detail {

template <class Workspace, class Sink>
class emitter {
    using tables = typename Workspace::tables;
    using node = typename Workspace::node;
    using state = typename Workspace::state;

public:
    using workspace_type = Workspace;

    Workspace& work;
    output<typename tables::target, Sink> out;

    constexpr emitter(Workspace& within, Sink& sink, std::uint32_t first_register)
        : work(within), out(sink, first_register) {}

    constexpr void run() {
        const bool is_complete = work.for_each_node([this](node next) {
            announce_block(next);
            state& own = work.state_of(next);
            if (!tables::roots[own.operation].is_one_value) {
                emit_whole(next, own);
            } else if (own.demanded != 0) {
                emit_registers(next, own);
            }
            if constexpr (requires { out.sink.overflowed(); }) {
                if (out.sink.overflowed()) return work.fail(select_error::sink_overflowed, next);
            }
            return !out.overflowed || work.fail(select_error::too_many_operands, next);
        });
        if (!is_complete) return;
        if constexpr (root_sink<Sink, node>) report_roots();
        work.outcome.instruction_count = out.instruction_count;
        work.outcome.register_count = out.next_register;
    }

    /// Emits one register goal of the current value, unless that has been done.
    constexpr void materialise(std::size_t slot) {
        if (((done_ >> slot) & 1U) != 0) return;
        done_ |= 1U << slot;
        state& own = *current_;
        const rule_id rule = rule_of(own.slots[slot]);
        const std::uint32_t wanted =
            own.has(awaited) && slot == phi_goal(own).slot ? own.place : no_register;
        if (rule == given_rule) return emit_given(own, wanted);
        record_run<emitter>(*this, rule, current_node_, own, true)
            .run(wanted, result_receiver{work, current_node_, &own});
    }

    /// Gives the latest instruction its node's variadic results and operands.
    constexpr void emit_extras(node at) {
        const root_traits& traits = tables::roots[work.state_of(at).operation];
        for (std::size_t i = traits.result_count; i < work.result_count(at); ++i) {
            state& result = work.state_of(at, i);
            const goal& held = tables::goals[tables::types[result.type].for_calls];
            for (std::size_t half = 0; half < width_of(held); ++half) {
                set_register(result, held, half, out.next_register++);
                out.extend(
                    register_operand(register_in(result, held, half), held.register_class, true));
            }
        }
        for (std::size_t i = traits.operand_count; i < work.ir.operand_count(at); ++i) {
            const state& used = work.operand_state(at, i);
            if (used.operation == label_leaf) {
                out.extend(label_at(at, i));
                continue;
            }
            const goal& held = tables::goals[tables::types[used.type].for_calls];
            for (std::size_t half = 0; half < width_of(held); ++half)
                out.extend(register_operand(register_in(used, held, half), held.register_class));
        }
    }

private:
    static constexpr std::size_t width_of(const goal& held) {
        return held.kind == goal_kind::register_pair ? 2 : 1;
    }
    static constexpr const goal& phi_goal(const state& of) {
        return tables::goals[tables::types[of.type].for_phis];
    }
    static constexpr std::uint32_t register_in(const state& of, const goal& held,
                                               std::size_t half) {
        return static_cast<std::uint32_t>(of.slots[(held.slot + half) % tables::slot_count]);
    }
    static constexpr void set_register(state& of, const goal& held, std::size_t half,
                                       std::uint32_t value) {
        of.slots[(held.slot + half) % tables::slot_count] = static_cast<std::int32_t>(value);
    }

    struct result_receiver {
        Workspace& work;
        node root;
        state* first;

        constexpr void operator()(std::size_t position, const goal& held, produced value) const {
            state& result = position == 0 ? *first : work.state_of(root, position);
            set_register(result, held, 0, value.value);
            if (held.kind == goal_kind::register_pair) set_register(result, held, 1, value.high);
        }
    };

    constexpr void announce_block([[maybe_unused]] node at) {
        if constexpr (block_sink<Sink> && control_flow_ir<typename Workspace::ir_type>) {
            if (has_block_ && work.block_of(at) == block_) return;
            has_block_ = true;
            block_ = work.block_of(at);
            out.sink.begin_block(block_);
        }
    }

    constexpr operand label_at(node user, std::size_t position) const {
        return {operand_kind::label, absent, false,
                static_cast<std::uint32_t>(work.ir.constant(work.operand_node(user, position)))};
    }

    constexpr void emit_whole(node at, state& own) {
        if (!own.has(must_emit)) return;
        out.release_all();
        record_run<emitter>(*this, own.rule, at, own, true)
            .run(no_register, result_receiver{work, at, &own});
        for (std::size_t i = 0; i < work.result_count(at); ++i) {
            state& result = work.state_of(at, i);
            emit_registers(at, result, 1U << result.given_slot);
        }
    }

    constexpr void emit_registers(node at, state& own, std::uint32_t done = 0) {
        current_node_ = at;
        current_ = &own;
        done_ = done;
        for_each_slot(own.demanded, [this](std::size_t slot) {
            out.release_all();
            materialise(slot);
        });
        own.clear(pending);
        if (!own.has(awaited)) return;
        const goal& held = phi_goal(own);
        for (std::uint32_t half = 0; half < width_of(held); ++half)
            if (register_in(own, held, half) != own.place + half)
                out.copy(own.place + half, held.register_class,
                         register_operand(register_in(own, held, half), held.register_class));
    }

    /// For an argument, a reserved register, an undefined value or a phi.
    constexpr void emit_given(state& own, std::uint32_t wanted) {
        const type_traits& type = tables::types[own.type];
        const goal& held =
            tables::goals[own.operation == argument_leaf ? type.for_calls : type.for_phis];
        if (own.operation == machine_register_leaf)
            return set_register(own, held, 0,
                                static_cast<std::uint32_t>(work.ir.constant(current_node_)) |
                                    physical_bit);
        if (own.operation == phi_leaf && wanted == no_register) wanted = promise(own);
        for (std::uint32_t half = 0; half < width_of(held); ++half) {
            set_register(own, held, half,
                         wanted == no_register ? out.next_register++ : wanted + half);
            const operand result =
                register_operand(register_in(own, held, half), held.register_class, true);
            if (own.operation == argument_leaf) {
                const operand operands[] = {result,
                                            {operand_kind::immediate, absent, false, half,
                                             work.ir.constant(current_node_)}};
                out.emit(opcode::argument, operands);
            } else {
                out.emit(own.operation == phi_leaf ? opcode::phi : opcode::implicit_def,
                         {&result, 1});
                if (own.operation == phi_leaf) emit_incoming(held, half);
            }
        }
    }

    /// Reserves the register that a value is going to be in, for a phi that comes before it.
    constexpr std::uint32_t promise(state& later) {
        if (!later.has(awaited)) {
            later.set(awaited);
            later.place = out.next_register;
            out.next_register += static_cast<std::uint32_t>(width_of(phi_goal(later)));
        }
        return later.place;
    }

    constexpr void emit_incoming(const goal& held, std::uint32_t half) {
        for (std::size_t i = 0; i < work.ir.operand_count(current_node_); i += 2) {
            state& incoming = work.operand_state(current_node_, i + 1);
            out.extend(label_at(current_node_, i));
            out.extend(register_operand(incoming.has(pending) ? promise(incoming) + half
                                                              : register_in(incoming, held, half),
                                        held.register_class));
        }
    }

    constexpr void report_roots() {
        for (const node root : work.ir.roots()) {
            for (std::size_t i = 0; i < work.result_count(root); ++i) {
                const state& result = work.state_of(root, i);
                const goal* held = &phi_goal(result);
                for (std::size_t next = tables::types[result.type].first;
                     ((result.demanded >> held->slot) & 1U) == 0; ++next)
                    held = &tables::goals[next];
                for (std::size_t half = 0; half < width_of(*held); ++half)
                    out.sink.root_value(root, register_operand(register_in(result, *held, half),
                                                               held->register_class));
            }
        }
    }

    node current_node_{};
    state* current_ = nullptr;
    std::uint32_t done_ = 0;
    std::uint32_t block_ = 0;
    bool has_block_ = false;
};

} // namespace ctisel::detail
