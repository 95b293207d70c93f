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
        const bool is_complete = work.for_each_node([this](node next, std::size_t place) {
            state& own = work.state_of(next);
            const bool is_one_value = tables::roots[own.operation].is_one_value;
            if (first_phi_ != not_found && ends_phis(next, own, is_one_value)) convert_phis(place);
            announce_block(next);
            if (!is_one_value) {
                emit_whole(next, own);
            } else if (own.demanded != 0 && own.operation == phi_leaf) {
                if (first_phi_ == not_found) first_phi_ = place;
                emit_given(next, own, promise(own));
            } else if (own.demanded != 0) {
                emit_registers(next, own);
            }
            if (place + 1 == work.order_size && first_phi_ != not_found) convert_phis(place + 1);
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
        if (const std::uint8_t alias = tables::alias_of(rule); alias != absent) {
            materialise(alias);
            return own.hold(slot, own.held(alias));
        }
        // The register that a chain starts from comes first, not amid the chain's instructions.
        if (rule >= tables::first_chain && rule != given_rule) {
            const std::size_t origin = converted_from<tables>(own, rule);
            if (origin != not_found) materialise(origin);
        }
        const std::uint32_t wanted =
            own.has(awaited) && slot == phi_goal(own).slot ? own.place : no_register;
        if (rule == given_rule) return emit_given(current_node_, own, wanted);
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
                result.hold(held.slot + half, out.next_register++);
                out.extend(
                    register_operand(result.held(held.slot + half), held.register_class, true));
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
                out.extend(register_operand(used.held(held.slot + half), held.register_class));
        }
    }

private:
    static constexpr std::size_t width_of(const goal& held) {
        return held.kind == goal_kind::register_pair ? 2 : 1;
    }
    static constexpr const goal& phi_goal(const state& of) {
        return tables::goals[tables::types[of.type].for_phis];
    }
    struct result_receiver {
        Workspace& work;
        node root;
        state* first;

        constexpr void operator()(std::size_t position, const goal& held, produced value) const {
            state& result = position == 0 ? *first : work.state_of(root, position);
            result.hold(held.slot, value.value);
            if (held.kind == goal_kind::register_pair) result.hold(held.slot + 1, value.high);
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

    constexpr bool ends_phis(node next, const state& own, bool is_one_value) const {
        return !is_one_value || (own.demanded != 0 && own.operation != phi_leaf) ||
               work.block_of(next) != work.block_of(work.node_at(first_phi_));
    }

    /// Phis stay together at the top of their block, so their other goals wait until here.
    constexpr void convert_phis(std::size_t end) {
        for (std::size_t place = first_phi_; place < end; ++place) {
            state& own = work.state_of(work.node_at(place));
            if (own.demanded != 0) emit_registers(work.node_at(place), own, 1U << own.given_slot);
        }
        first_phi_ = not_found;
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
            if (own.held(held.slot + half) != own.place + half)
                out.copy(own.place + half, held.register_class,
                         register_operand(own.held(held.slot + half), held.register_class));
    }

    /// For an argument, a reserved register, an undefined value or a phi.
    constexpr void emit_given(node at, state& own, std::uint32_t wanted) {
        const type_traits& type = tables::types[own.type];
        const goal& held =
            tables::goals[own.operation == argument_leaf ? type.for_calls : type.for_phis];
        if (own.operation == machine_register_leaf)
            return own.hold(held.slot,
                            static_cast<std::uint32_t>(work.ir.constant(at)) | physical_bit);
        for (std::uint32_t half = 0; half < width_of(held); ++half) {
            own.hold(held.slot + half, wanted == no_register ? out.next_register++ : wanted + half);
            const operand result =
                register_operand(own.held(held.slot + half), held.register_class, true);
            if (own.operation == argument_leaf) {
                const operand operands[] = {
                    result, {operand_kind::immediate, absent, false, half, work.ir.constant(at)}};
                out.emit(opcode::argument, operands);
            } else {
                out.emit(own.operation == phi_leaf ? opcode::phi : opcode::implicit_def,
                         {&result, 1});
                if (own.operation == phi_leaf) emit_incoming(at, held, half);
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

    constexpr void emit_incoming(node at, const goal& held, std::uint32_t half) {
        for (std::size_t i = 0; i < work.ir.operand_count(at); i += 2) {
            state& incoming = work.operand_state(at, i + 1);
            out.extend(label_at(at, i));
            out.extend(register_operand(incoming.has(pending) ? promise(incoming) + half
                                                              : incoming.held(held.slot + half),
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
                    out.sink.root_value(root, register_operand(result.held(held->slot + half),
                                                               held->register_class));
            }
        }
    }

    node current_node_{};
    state* current_ = nullptr;
    std::uint32_t done_ = 0;
    std::size_t first_phi_ = not_found; ///< The place of the first that is not yet converted.
    std::uint32_t block_ = 0;
    bool has_block_ = false;
};

} // namespace ctisel::detail
