// Builds a node's tile by partial evaluation. It runs the programs that emission would, in the same
// order, but on templates of operands. It gives up on what is rare: hooks, several results, and
// tiles that are too large.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/select/cache/tile_draft.hpp>
#include <ctisel/select/label.hpp>
#include <ctisel/select/run_program.hpp>

namespace ctisel::inline v1::detail {

template <class Workspace>
class tile_builder {
    using tables = typename Workspace::tables;
    using state = typename Workspace::state;
    using machine = machine_data<typename tables::target>;

public:
    /// The node must be reduced already. `before` is its state as reduction found it.
    tile_builder(Workspace& work, state& root, const state& before)
        : work_(work), root_(root), before_(before),
          draft_(work.cache.records, work.linked_cells(), root) {}

    /// Returns the tile's offset, or `refused_tile`.
    record_offset build() {
        const operation_traits& traits = tables::operations[root_.operation];
        // Whether such a node's rule runs depends on more than its choices and demands.
        draft_.is_refused = !traits.is_one_value && root_.type != 0 && traits.effect < trap_effect;
        draft_.is_refused |= tables::writes_pinned(root_.operation);
        // Reduction may have changed the choices, so that an effect is computed once.
        for (std::size_t slot = 0; root_.type != 0 && slot != tables::slot_count; ++slot)
            draft_.is_refused |= root_.slots[slot] != before_.slots[slot];
        if (!traits.is_one_value && !draft_.is_refused) apply(root_.rule, 0, true);
        while ((root_.demanded & ~done_) != 0 && !draft_.is_refused)
            materialise(first_slot<tables::slot_count>(root_.demanded & ~done_));
        const record_offset made = draft_.finish(traits.takes_any && root_.operation != phi_leaf);
        tile_index<tables::slot_count>::publish(work_.cache.records, before_.choices,
                                                before_.demanded, made);
        return made;
    }

private:
    struct no_payloads {
        static std::int64_t payload(std::size_t /*position*/) { return 0; }
    };

    /// One rule's run.
    struct application {
        rule_id rule;
        pattern_view pattern;
        byte_reader code;
        bool is_for_itself;
        std::uint32_t made_forms = 0; ///< A bit for each leaf.
        std::size_t local_count = 0;
        std::uint8_t parts[tables::summary.most_positions];
        tile_value locals[tables::summary.most_locals];

        // NOLINTNEXTLINE(*-member-init): parts and locals are written before they are read.
        application(rule_id applied, bool for_itself)
            : rule(applied), pattern(tables::pattern_of(applied)),
              code(tables::program_of(applied)), is_for_itself(for_itself) {}
    };

    void materialise(std::size_t slot) {
        if (has_slot(done_, slot)) return;
        done_ |= 1U << slot;
        const rule_id rule = rule_of(root_.slots[slot]);
        const std::size_t origin = converted_from<tables>(root_, rule);
        if (origin != not_found) materialise(origin);
        if (draft_.is_refused) return;
        const std::size_t registers_before = draft_.register_count();
        if (tables::chain_of(rule).is_free) {
            draft_.set_own(slot, draft_.own(origin));
        } else if (rule != given_rule) {
            apply(rule, 0, true);
        } else if (root_.operation == machine_register_leaf) {
            draft_.set_own(slot, {draft_.payload_at(0, offset_of_id), id_bits,
                                  head_of_register(physical_bit)});
        } else if (!draft_.has_own(slot)) { // A call's result is there already.
            define(slot);
        }
        const std::uint8_t phi_goal = tables::types[root_.type].for_phis;
        if (phi_goal == absent || slot != tables::goals[phi_goal].slot ||
            root_.operation == phi_leaf || draft_.takes_extras())
            return;
        if (draft_.register_count() == registers_before) {
            draft_.serves = for_a_phi::by_a_copy;
        } else if (draft_.is_new(draft_.own(slot))) {
            draft_.serves = for_a_phi::in_its_one_register;
        }
    }

    /// For an argument or a phi in one register. A phi that is converted must wait for the others.
    void define(std::size_t slot) {
        const bool is_phi = root_.operation == phi_leaf;
        const goal& held_in = tables::goals[tables::goal_of_given(root_.operation, root_.type)];
        draft_.is_refused |= held_in.kind != goal_kind::one_register ||
                             (is_phi ? root_.rule != given_rule : root_.operation != argument_leaf);
        if (draft_.is_refused) return;
        draft_.set_own(slot, draft_.next_register());
        const std::size_t start = draft_.pool_size();
        draft_.add_operand(operand_in(draft_.own(slot), held_in.register_class, true));
        if (!is_phi) draft_.add_operand(draft_.for_payload(operand_kind::immediate, 0));
        draft_.add_instruction(is_phi ? opcode::phi : opcode::argument, start);
        if (is_phi) add_extras();
    }

    // Parts.

    std::uint8_t part_at(const application& within, edge to) {
        return to == root_edge ? within.parts[0]
                               : draft_.add_part(within.parts[position_of(to)], operand_of(to));
    }

    tile_value register_of_leaf(const application& within, std::size_t number, unsigned half) {
        const leaf found = within.pattern.leaf_at(number);
        return draft_.demand(part_at(within, found.edge), tables::goals[found.goal].slot, half);
    }

    // Rules.

    /// Returns the rule's one result, if it has one. It recurses as deep as forms nest.
    tile_value apply(rule_id rule, std::uint8_t root, bool is_for_itself) {
        application run(rule, is_for_itself);
        draft_.cost += work_.costs[rule];
        run.parts[0] = root;
        for (std::size_t i = 0; i != run.pattern.entered_count(); ++i) {
            run.parts[i + 1] = part_at(run, run.pattern.entered()[i]);
            if (run.pattern.absorbs_effects()) draft_.fold(run.parts[i + 1]);
        }
        const tile_value result = run_program(run);
        // A leaf that the program ignores is demanded all the same.
        for (std::size_t i = 0; i != run.pattern.leaf_count() && !draft_.is_refused; ++i) {
            if (tables::goals[run.pattern.leaf_at(i).goal].kind != goal_kind::form) {
                register_of_leaf(run, i, 0);
            } else if (!has_slot(run.made_forms, i)) {
                draft_.is_refused = true;
            }
        }
        return result;
    }

    tile_value run_program(application& run) {
        const result_locals result = read_result_locals<tables>(run.code, run.pattern);
        while (!draft_.is_refused) {
            const std::size_t step = run.code.number();
            if (step >= first_emit) {
                add_member(run, (step - first_emit) / 2, (step - first_emit) % 2 != 0);
            } else if (step == give_local_step || step == give_step) {
                const tile_value given =
                    step == give_step ? value_of(run, run.code.number()) : run.locals[result.low];
                const goal& reached = tables::goals[run.pattern.goal()];
                if (reached.kind != goal_kind::form) draft_.set_own(reached.slot, given);
                return given;
            } else if (step == last_step) {
                break;
            } else {
                run_other(run, step);
            }
        }
        return {};
    }

    void run_other(application& run, std::size_t step) {
        if (step == extras_step) return add_extras();
        const std::size_t first = run.code.number();
        if (step == leaf_form_step) {
            const tile_value made = make_leaf_form(run, first);
            run.locals[run.local_count++] = made;
        } else if (step == hook_step || (step == result_step && first != 0)) {
            draft_.is_refused = true;
        } else {
            const auto second = static_cast<std::uint8_t>(run.code.number());
            const tile_value from = value_of(run, run.code.number());
            if (step == result_step) return draft_.set_own(second, from);
            const std::size_t start = draft_.pool_size();
            draft_.add_operand(
                operand_in(new_register(run), static_cast<std::uint8_t>(first), true));
            draft_.add_operand(operand_in(from, second, false));
            draft_.add_instruction(opcode::copy, start);
        }
    }

    /// Emission gives a variadic result the next registers.
    void add_extras() {
        draft_.add_extras();
        if (root_.type == 0 || tables::operations[root_.operation].result_count != 0) return;
        const goal& held_in = tables::goals[tables::types[root_.type].for_arrivals];
        draft_.set_own(held_in.slot, draft_.next_register());
        if (held_in.kind == goal_kind::register_pair)
            draft_.set_own(held_in.slot + 1U, draft_.next_register());
    }

    tile_value make_leaf_form(application& run, std::size_t number) {
        run.made_forms |= 1U << number;
        const leaf found = run.pattern.leaf_at(number);
        const std::uint8_t slot = tables::goals[found.goal].slot;
        const std::uint8_t part = part_at(run, found.edge);
        if (draft_.is_refused) return {};
        const bool is_own = run.is_for_itself && found.edge == root_edge;
        const rule_id rule = draft_.node_at(part).form_rule(slot, is_own);
        if (!is_own && rule < tables::first_chain) draft_.fold(part);
        return apply(rule, part, is_own);
    }

    // Operands.

    tile_value new_register(application& run) {
        return run.locals[run.local_count++] = draft_.next_register();
    }

    tile_value value_of(const application& run, std::size_t argument) {
        const std::size_t index = index_in(argument);
        const source_code source = source_in(argument);
        if (source == source_code::local) return run.locals[index];
        if (source == source_code::unit)
            return {{}, 0, head_of_register(static_cast<std::uint32_t>(index) | physical_bit)};
        return register_of_leaf(run, index, source == source_code::leaf_high ? 1U : 0U);
    }

    pending_operand for_number(const application& run, operand_kind kind, std::size_t argument) {
        pending_operand number = fixed_operand(number_operand(kind, 0));
        const std::size_t index = index_in(argument);
        if (source_in(argument) == source_code::payload) {
            number = draft_.for_payload(kind, run.parts[index]);
        } else if (source_in(argument) != source_code::expression) {
            draft_.is_refused = true;
        } else if (const chunk_view& chunk = tables::chunk_with(run.rule);
                   is_constant(chunk, index)) {
            number.fixed = number_operand(kind, evaluate<tables>(no_payloads{}, chunk, index));
        } else {
            computed_operand computed{0, run.rule, static_cast<std::uint32_t>(index), {}};
            for (std::size_t i = 0; i <= run.pattern.entered_count(); ++i)
                computed.parts[i] = run.parts[i];
            number.expression = draft_.add_expression(computed);
        }
        return number;
    }

    /// An instruction or a form. A form's operands stay in the pool, where its value points.
    void add_member(application& run, std::size_t member, bool is_form) {
        const instruction_traits traits =
            machine::traits[is_form ? machine::opcode_count + member : member];
        const operand_constraint* wanted = machine::constraints.data() + traits.first_constraint;
        const auto first = draft_.pool_size();
        const operand form{operand_kind::form, absent, false, static_cast<std::uint32_t>(member),
                           first + 1};
        if (is_form) draft_.add_operand(fixed_operand(form));
        for (std::size_t i = 0; i != traits.operand_count && !draft_.is_refused; ++i) {
            const std::uint8_t in_class = wanted[i].register_class;
            if (i < traits.output_count) {
                draft_.add_operand(operand_in(new_register(run), in_class, true));
            } else if (wanted[i].kind == operand_kind::virtual_register) {
                const tile_value held = value_of(run, run.code.number());
                draft_.add_operand(operand_in(held, in_class, false));
            } else if (wanted[i].kind == operand_kind::form) {
                draft_.add_form_operand(value_of(run, run.code.number()));
            } else {
                draft_.add_operand(for_number(run, wanted[i].kind, run.code.number()));
            }
        }
        if (is_form) {
            run.locals[run.local_count++] = {{}, 0, first};
        } else {
            draft_.add_instruction(static_cast<opcode>(member), first);
        }
    }

    Workspace& work_;
    state& root_;
    const state& before_;
    std::uint32_t done_ = 0; ///< The root's demanded slots that have been seen to.
    tile_draft<tables, state> draft_;
};

} // namespace ctisel::inline v1::detail
