// Emission is the last pass. It walks in program order, and runs the programs of the rules that
// give each node's demanded goals. A node is emitted in its own place, so effects keep their order
// and every register is defined before it is used. The exception is a phi's operand that comes
// later, whose register is reserved when the phi is emitted.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/select/label.hpp>
#include <ctisel/select/run_program.hpp>

namespace ctisel::inline v1::detail {

template <class Workspace, class Sink>
class emitter {
public:
    using workspace = Workspace;
    using tables = typename Workspace::tables;
    using node = typename Workspace::node;
    using state = typename Workspace::state;

    Workspace& work;
    output<typename tables::target, Sink> out;

    constexpr emitter(Workspace& within, Sink& sink, std::uint32_t first_register)
        : work(within), out(sink, first_register) {}

    constexpr void run() {
        const bool is_complete =
            work.for_each_node([this](node next, state& own, std::size_t place) {
                if (own.demanded == 0 && !own.has(must_emit | starts_block)) return true;
                if (is_among_phis() && (own.operation != phi_leaf || own.has(starts_block)))
                    convert_phis(place);
                if (own.has(starts_block)) announce_block(next);
                emit_node(next, own, place);
                return has_room(next);
            });
        if (is_complete) end_function();
    }

    /// Whether phis are waiting for the first node after them.
    constexpr bool is_among_phis() const { return first_phi_ != not_found; }

    /// Phis stay together at the top of their block, so their other goals wait until here.
    [[gnu::noinline]] constexpr void convert_phis(std::size_t end) {
        for (std::size_t place = first_phi_; place < end; ++place) {
            state& own = work.state_at(place);
            if (own.operation != phi_leaf || own.demanded == 0 || !own.has(pending)) continue;
            announce_origin(place);
            emit_registers(work.node_at(place), own, 1U << phi_goal(own).slot);
        }
        first_phi_ = not_found;
    }

    constexpr void announce_block([[maybe_unused]] node at) {
        if constexpr (block_sink<Sink> && control_flow_ir<typename Workspace::ir_type>) {
            announce_empty_blocks();
            out.sink.begin_block(block_ = work.block_of(at));
        }
    }

    [[gnu::always_inline]] constexpr void announce_origin([[maybe_unused]] std::size_t place) {
        if constexpr (origin_sink<Sink>) out.sink.comes_from(work.index_at(place));
    }

    constexpr void emit_node(node at, state& own, std::size_t place) {
        announce_origin(place);
        if ((own.marks & (has_one_rule | forward_referenced)) == has_one_rule) {
            emit_by_one_rule(at, own);
        } else {
            emit_any(at, own, place);
        }
    }

    constexpr bool has_sink_overflowed() const {
        if constexpr (requires { out.sink.overflowed(); }) {
            return out.sink.overflowed();
        } else {
            return false;
        }
    }

    [[gnu::always_inline]] constexpr bool has_room(node at) {
        if (has_sink_overflowed()) return work.fail(select_error::sink_overflowed, at);
        return !out.overflowed || work.fail(select_error::too_many_operands, at);
    }

    constexpr void end_function() {
        if (is_among_phis()) convert_phis(work.order_size);
        announce_empty_blocks();
        if constexpr (root_sink<Sink, node>) report_roots();
        std::size_t end = work.order_size;
        while (end != 0 && work.is_further_result(work.state_at(end - 1))) --end;
        if (end != 0 && !has_room(work.node_at(end - 1))) return;
        work.outcome.instruction_count = out.instruction_count;
        work.outcome.register_count = out.next_register;
    }

    /// Runs a rule's program. Returns its one result: a register, or a form's place.
    constexpr std::uint32_t apply(rule_id rule, node root, state& own, request asked) {
        if constexpr (rule_sink<Sink>)
            out.sink.rule_applied(applied_rule{work.ir.index(root), rule, work.costs[rule]});
        return program_run<emitter>(*this, root, own, asked, rule).run();
    }

    /// Returns the form's place.
    constexpr std::uint32_t make_leaf_form(const matched_nodes<Workspace>& at, edge to_leaf,
                                           std::size_t slot, request asked) {
        state& found = at.leaf_state(to_leaf);
        const bool is_own = asked != for_a_user && to_leaf == root_edge;
        return apply(found.form_rule(slot, is_own), at.leaf_node(to_leaf), found,
                     is_own ? for_itself : for_a_user);
    }

    /// Gives the latest instruction its node's variadic results and operands.
    [[gnu::noinline]] constexpr void emit_extras(node at) {
        const state& own = work.state_of(at);
        for (std::size_t i = tables::operations[own.operation].result_count;
             tables::has_further_results && i < work.result_count(at); ++i) {
            state& result = work.state_of(at, i);
            const goal& held_in = tables::goals[tables::types[result.type].for_arrivals];
            for (std::size_t half = 0; half < width_of(held_in); ++half)
                result.set_register(held_in.slot + half, out.next_register++);
            extend_by(result, held_in, true);
        }
        extend_by_operands(at, own);
    }

    /// For a variadic result in the registers from `first` on.
    constexpr void extend_by_result(std::size_t type, std::uint32_t first) {
        const goal& held_in = tables::goals[tables::types[type].for_arrivals];
        state result; // NOLINT(*-member-init): only its registers are read.
        for (std::uint32_t half = 0; half < width_of(held_in); ++half)
            result.set_register(held_in.slot + half, first + half);
        extend_by(result, held_in, true);
    }

    [[gnu::always_inline]] constexpr void extend_by_operands(node at, const state& own) {
        for (std::size_t i = tables::operations[own.operation].operand_count,
                         end = work.ir.operand_count(at);
             i < end; ++i) {
            const state& used = work.operand_state(at, i);
            if (used.operation == label_leaf) {
                extend_by_label(at, i);
                continue;
            }
            extend_by(used, tables::goals[tables::types[used.type].for_calls], false);
        }
    }

    static constexpr const goal& phi_goal(const state& of) {
        return tables::goals[tables::types[of.type].for_phis];
    }

    /// Gives the latest instruction a phi's labels and values.
    constexpr void emit_incoming(node at, const goal& held_in, std::uint32_t half) {
        for (std::size_t i = 0, count = work.ir.operand_count(at); i < count; i += 2) {
            state& incoming = work.operand_state(at, i + 1);
            extend_by_label(at, i);
            out.extend(register_operand(incoming.has(pending)
                                            ? reserve_register(incoming) + half
                                            : incoming.register_in(held_in.slot + half),
                                        held_in.register_class));
        }
    }

    /// For a value that a phi has reserved a register for, if it was made in another.
    constexpr void copy_to_reserved(state& own) {
        const goal& held_in = phi_goal(own);
        for (std::uint32_t half = 0; half < width_of(held_in); ++half) {
            const std::uint32_t made = own.register_in(held_in.slot + half);
            if (made == own.reserved_register + half) continue;
            // Later users read the copy, so that the original dies here and the two can coalesce.
            own.set_register(held_in.slot + half,
                             out.copy(own.reserved_register + half, held_in.register_class,
                                      register_operand(made, held_in.register_class)));
        }
    }

    /// Reserves the register that a value is going to be in, for a phi that comes before it.
    constexpr std::uint32_t reserve_register(state& later) {
        if (!later.has(forward_referenced)) {
            later.set(forward_referenced);
            later.reserved_register = out.next_register;
            out.next_register += static_cast<std::uint32_t>(width_of(phi_goal(later)));
        }
        return later.reserved_register;
    }

private:
    static constexpr std::size_t width_of(const goal& held_in) {
        return tables::has_pairs && held_in.kind == goal_kind::register_pair ? 2 : 1;
    }

    constexpr void extend_by_label(node user, std::size_t position) {
        out.extend(number_operand(operand_kind::label,
                                  work.ir.constant(work.operand_node(user, position))));
    }

    constexpr void extend_by(const state& value, const goal& held_in, bool is_output) {
        for (std::size_t half = 0; half < width_of(held_in); ++half) {
            operand extra =
                value.operand_in(held_in.slot + half, held_in.register_class, is_output);
            if (half + 1 != width_of(held_in)) extra.value = low_half_of_pair;
            out.extend(extra);
        }
    }

    constexpr void announce_empty_blocks() {
        if constexpr (block_sink<Sink> && empty_block_ir<typename Workspace::ir_type>) {
            while ((block_ = work.ir.empty_block_after(block_)) != no_block)
                out.sink.begin_block(block_);
        }
    }

    constexpr void emit_by_one_rule(node at, state& own) {
        out.release_forms();
        finish(own, apply(own.rule, at, own, for_itself));
    }

    /// The rule has filled its own slot. If a free chain rule leads from there to another demanded
    /// slot, that is the lowest one, and it gets the same register.
    static constexpr void finish(state& own, std::uint32_t value) {
        own.set_register(
            first_slot<tables::slot_count>(own.demanded | 1U << (tables::slot_count - 1)), value);
        own.clear(pending);
    }

    constexpr void emit_any(node at, state& own, std::size_t place) {
        if (!tables::operations[own.operation].is_one_value) {
            if (own.has(must_emit)) emit_whole(at, own);
            return;
        }
        if (own.demanded == 0) return;
        const bool is_phi = own.operation == phi_leaf;
        const bool is_lone = own.rule == given_rule && (is_phi || !own.has(forward_referenced));
        if (!is_phi && !is_lone) return emit_registers(at, own, 0);
        const std::uint32_t value =
            emit_given(at, own, is_phi ? request{reserve_register(own)} : for_itself);
        if (is_lone) return finish(own, value);
        if (first_phi_ == not_found) first_phi_ = place;
    }

    /// The register that a `read_register` or a `write_register` names.
    constexpr operand pinned_register(node at, const goal& held_in, bool is_output) const {
        return {operand_kind::physical_register, held_in.register_class, is_output,
                static_cast<std::uint32_t>(work.ir.constant(work.operand_node(at, 0))),
                current_contents};
    }

    [[gnu::always_inline]] constexpr void write_pinned(node at) {
        const state& written = work.operand_state(at, 1);
        const goal& held_in =
            tables::goals[tables::goal_of_given(machine_register_leaf, written.type)];
        out.operands()[0] = pinned_register(at, held_in, true);
        out.operands()[1] =
            register_operand(written.register_in(held_in.slot), held_in.register_class);
        out.emit_gathered(opcode::copy, 2);
    }

    [[gnu::noinline]] constexpr void emit_whole(node at, state& own) {
        if (tables::writes_pinned(own.operation)) return write_pinned(at);
        out.release_forms();
        apply(own.rule, at, own, for_itself);
        for (std::size_t i = 0; tables::has_further_results && i < work.result_count(at); ++i) {
            state& result = work.state_of(at, i);
            const std::uint8_t given =
                tables::goal_of_result(own.operation, own.rule, i, result.type);
            emit_registers(at, result, 1U << tables::goals[given].slot);
        }
    }

    /// Emits one register goal of a value, unless `done` has its slot already.
    constexpr void materialise(node at, state& own, std::size_t slot, std::uint32_t& done) {
        if (has_slot(done, slot)) return;
        done |= 1U << slot;
        const rule_id rule = rule_of(own.slots[slot]);
        // The register that a chain starts from comes first, not amid the chain's instructions.
        const std::size_t origin = converted_from<tables>(own, rule);
        if (origin != not_found) materialise(at, own, origin, done);
        if (tables::chain_of(rule).is_free) return own.set_register(slot, own.register_in(origin));

        const request wanted = own.has(forward_referenced) && slot == phi_goal(own).slot
                                   ? request{own.reserved_register}
                                   : for_itself;
        out.release_forms();
        rule == given_rule ? emit_given(at, own, wanted) : apply(rule, at, own, wanted);
    }

    [[gnu::noinline]] constexpr void emit_registers(node at, state& own, std::uint32_t done) {
        while ((own.demanded & ~done) != 0)
            materialise(at, own, first_slot<tables::slot_count>(own.demanded & ~done), done);
        own.clear(pending);
        if (own.has(forward_referenced)) copy_to_reserved(own);
    }

    /// For an argument, a reserved register, an undefined value or a phi. Returns its register.
    constexpr std::uint32_t emit_given(node at, state& own, request wanted) {
        const goal& held_in = tables::goals[tables::goal_of_given(own.operation, own.type)];
        if (own.operation == machine_register_leaf) {
            own.set_register(held_in.slot,
                             static_cast<std::uint32_t>(work.ir.constant(at)) | physical_bit);
        } else {
            for (std::uint32_t half = 0; half < width_of(held_in); ++half)
                define(at, own, held_in, half,
                       wanted == for_itself ? out.next_register++ : wanted + half);
        }
        return own.register_in(held_in.slot);
    }

    [[gnu::noinline]] constexpr void define(node at, state& own, const goal& held_in,
                                            std::uint32_t half, std::uint32_t result) {
        own.set_register(held_in.slot + half, result);
        out.operands()[0] = output_operand(result, held_in.register_class);
        if (own.operation == argument_leaf) {
            out.operands()[1] = {operand_kind::immediate, absent, false, half,
                                 work.ir.constant(at)};
            out.emit_gathered(opcode::argument, 2);
        } else if (tables::reads_pinned(own.operation)) {
            out.operands()[1] = pinned_register(at, held_in, false);
            out.emit_gathered(opcode::copy, 2);
        } else {
            out.emit_gathered(own.operation == phi_leaf ? opcode::phi : opcode::implicit_def, 1);
            if (own.operation == phi_leaf) emit_incoming(at, held_in, half);
        }
    }

    constexpr void report_roots() {
        for (const node root : work.ir.roots()) {
            for (std::size_t i = 0; i < work.result_count(root); ++i) {
                const state& result = work.state_of(root, i);
                const goal* held_in = &phi_goal(result);
                for (std::size_t next = tables::types[result.type].first;
                     ((result.demanded >> held_in->slot) & 1U) == 0; ++next)
                    held_in = &tables::goals[next];
                for (std::size_t half = 0; half < width_of(*held_in); ++half)
                    out.sink.root_value(root,
                                        register_operand(result.register_in(held_in->slot + half),
                                                         held_in->register_class));
            }
        }
    }

    std::uint32_t block_ = no_block;
    std::size_t first_phi_ = not_found; ///< The place of the first phi that is not yet converted.
};

} // namespace ctisel::inline v1::detail
