// Builds a node's tile by partial evaluation. It runs the programs that emission would, in the same
// order, but on templates of operands. It gives up on what is rare: hooks, several results, and
// tiles that are too large.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <ctisel/select/cache/tile.hpp>
#include <ctisel/select/label.hpp>
#include <ctisel/select/run_program.hpp>

namespace ctisel::inline v1::detail {

// Its arrays are written before they are read; clearing them would cost more than most tiles.
// NOLINTBEGIN(*-member-init)
template <class Workspace>
class tile_builder {
    using tables = typename Workspace::tables;
    using state = typename Workspace::state;
    using slot_mask = typename state::slot_mask;
    using step_type = tile_step<slot_mask>;
    using machine = machine_data<typename tables::target>;

public:
    /// The node must be reduced already. `before` is its state as reduction found it.
    tile_builder(Workspace& work, state& root, const state& before)
        : work_(work), records_(work.cache.records), root_(root), before_(before) {
        nodes_[0] = {&root, 1};
    }

    void build() {
        const operation_traits& traits = tables::operations[root_.operation];
        // Whether such a node's rule runs depends on more than its choices and demands.
        is_refused_ = !traits.is_one_value && root_.type != 0 && traits.effect < trap_effect;
        // Reduction may have changed the choices, so that an effect is computed once.
        for (std::size_t slot = 0; root_.type != 0 && slot != tables::slot_count; ++slot)
            is_refused_ |= root_.slots[slot] != before_.slots[slot];
        if (!traits.is_one_value && !is_refused_) apply(root_.rule, 0, true);
        while ((root_.demanded & ~done_) != 0 && !is_refused_)
            materialise(first_slot<tables::slot_count>(root_.demanded & ~done_));
        if (!is_refused_) return store(traits.takes_any && root_.operation != phi_leaf);
        if (auto* const last = records_.add<tile_stage>()) {
            last->path = tile_stage::has_no_tile;
            publish(*last);
        }
    }

private:
    /// A register; or a form that has been made, where `added` is its position in the pool.
    struct value {
        word_source source;
        operand_head mask;
        operand_head added;

        friend bool operator==(const value&, const value&) = default;
    };

    /// An operand, which may be a form or come from an expression.
    struct pending_operand {
        operand fixed;
        word_source source;
        std::uint64_t masks[2];
        bool is_computed;
        computed_operand computed;
    };

    struct no_payloads {
        static std::int64_t payload(std::size_t /*position*/) { return 0; }
    };

    struct place_facts {
        state* node;
        std::uint32_t path; ///< As in a `tile_stage`.
    };

    /// One rule's run.
    struct application {
        rule_id rule;
        pattern_view pattern;
        byte_reader code;
        bool is_for_itself;
        std::uint32_t made_forms = 0; ///< A bit for each leaf.
        std::size_t local_count = 0;
        std::uint8_t places[tables::summary.most_positions];
        value locals[tables::summary.most_locals];

        application(rule_id applied, bool for_itself)
            : rule(applied), pattern(tables::pattern_of(applied)),
              code(tables::program_of(applied)), is_for_itself(for_itself) {}
    };

    template <class Element, std::size_t Capacity>
    struct buffer {
        union {
            Element items[Capacity];
        };
        std::size_t size = 0;

        buffer() {} // NOLINT(*-use-equals-default)
        std::span<const Element> view() const { return {items, size}; }
    };

    /// After an overflow the tile is refused, so it does not matter what is overwritten.
    template <class Element, std::size_t Capacity>
    Element& push(buffer<Element, Capacity>& into, const Element& added) {
        is_refused_ |= into.size == Capacity;
        if (into.size != Capacity) ++into.size;
        return *::new (into.items + into.size - 1) Element(added);
    }

    void store(bool is_variadic) {
        const value& first = own_[filled_ == 0 ? 0 : first_slot<tables::slot_count>(filled_)];
        for (std::uint8_t slot = 0; slot != tables::slot_count; ++slot)
            if (const value& held = own_[slot]; has_slot(filled_, slot) && held != first)
                push(results_, {held.mask, held.added, held.source, slot});
        auto* const made = records_.add<tile<slot_mask>>();
        if (made == nullptr) return;
        made->only_demands = !is_variadic;
        for (const step_type& each : steps_.view()) made->only_demands &= !each.folds_effect;
        made->is_simple = instructions_.size != 0 && computed_.size == 0 && results_.size == 0 &&
                          !takes_extras_ && (filled_ == 0 || first.source.place == new_registers);
        const bool has_others = serves_ == for_a_phi::in_its_one_register && register_count_ != 1;
        made->serves = has_others ? for_a_phi::not_at_all : serves_;
        made->demanded = root_.demanded;
        made->register_count = register_count_;
        made->cost = cost_;
        made->steps = store(steps_);
        made->instructions = store(instructions_);
        made->operands = store(operands_).first;
        made->result = {first.mask, first.added, first.source, 0};
        made->other_results = store(results_);
        made->computed = store(computed_).first;
        if (!records_.is_full()) publish(*made);
    }

    template <class Element, std::size_t Capacity>
    pointer_range<Element> store(const buffer<Element, Capacity>& elements) {
        const Element* const first = records_.append(elements.view());
        return {first, first == nullptr ? first : first + elements.size};
    }

    /// Makes it the stage that the forms read so far lead to.
    void publish(tile_stage& stage) {
        if (stage_ == 0) {
            first_stages<tables::slot_count>::publish(records_, before_.choices, before_.demanded,
                                                      stage);
        } else {
            records_.publish(further_stage_key(stage_, form_rule_), stage);
        }
    }

    void set_own(std::size_t slot, value held) {
        own_[slot] = held;
        filled_ |= 1U << slot;
    }

    void materialise(std::size_t slot) {
        if (has_slot(done_, slot)) return;
        done_ |= 1U << slot;
        const rule_id rule = rule_of(root_.slots[slot]);
        const std::size_t origin = converted_from<tables>(root_, rule);
        if (origin != not_found) materialise(origin);
        if (is_refused_) return;
        const std::uint16_t registers_before = register_count_;
        if (tables::chain_of(rule).is_free) {
            set_own(slot, own_[origin]);
        } else if (rule != given_rule) {
            apply(rule, 0, true);
        } else if (root_.operation == machine_register_leaf) {
            set_own(slot, {payload_at(0, offset_of_id), id_bits, head_of_register(physical_bit)});
        } else if (!has_slot(filled_, slot)) { // A call's result is there already.
            define(slot);
        }
        const std::uint8_t phi_goal = tables::types[root_.type].for_phis;
        if (phi_goal == absent || slot != tables::goals[phi_goal].slot ||
            root_.operation == phi_leaf || takes_extras_)
            return;
        if (register_count_ == registers_before) {
            serves_ = for_a_phi::by_a_copy;
        } else if (own_[slot].source.place == new_registers) {
            serves_ = for_a_phi::in_its_one_register;
        }
    }

    /// For an argument or a phi in one register. A phi that is converted must wait for the others.
    void define(std::size_t slot) {
        const bool is_phi = root_.operation == phi_leaf;
        const goal& held_in = tables::goals[tables::goal_of_given(root_.operation, root_.type)];
        is_refused_ |= held_in.kind != goal_kind::one_register ||
                       (is_phi ? root_.rule != given_rule : root_.operation != argument_leaf);
        if (is_refused_) return;
        set_own(slot, next_register());
        const std::size_t start = pool_.size;
        push(pool_, for_register(own_[slot], held_in.register_class, true));
        if (!is_phi) push(pool_, for_payload(operand_kind::immediate, 0));
        add_instruction(is_phi ? opcode::phi : opcode::argument, start);
        if (is_phi) add_extras();
    }

    // Places.

    std::uint8_t add_place(std::uint8_t from, std::size_t operand) {
        const place_facts& user = nodes_[from];
        is_refused_ |= operand >= most_linked_operands || user.path >> 29U != 0;
        if (is_refused_) return 0;
        for (std::size_t i = 0; i != steps_.size; ++i)
            if (steps_.items[i].from == from && steps_.items[i].operand == operand)
                return static_cast<std::uint8_t>(i + 1);
        push(steps_, {from, static_cast<std::uint8_t>(operand), 0, false});
        const std::uint32_t top = std::bit_floor(user.path);
        nodes_[steps_.size] = {&user.node->operand(operand),
                               user.path + top * (3 + static_cast<std::uint32_t>(operand))};
        return static_cast<std::uint8_t>(steps_.size);
    }

    std::uint8_t place_at(const application& within, edge to) {
        return to == root_edge ? within.places[0]
                               : add_place(within.places[position_of(to)], operand_of(to));
    }

    /// A node's operation follows from the rules, and one without an effect has no `must_emit` to
    /// lose, unless it is a root. Then it has two uses, and is not folded with any effect.
    void fold(std::uint8_t place) {
        if (place != 0 && tables::operations[nodes_[place].node->operation].effect != no_effect)
            steps_.items[place - 1].folds_effect = true;
    }

    /// `half` is 1 for the high half of a pair, whose slot is not demanded by itself.
    value register_of_leaf(const application& within, std::size_t number, unsigned half) {
        const leaf found = within.pattern.leaf_at(number);
        const std::size_t slot = tables::goals[found.goal].slot;
        const std::uint8_t place = place_at(within, found.edge);
        if (place == 0) return own_[slot + half];
        steps_.items[place - 1].demanded |= static_cast<slot_mask>(1U << slot);
        return {source_at(place, &root_.registers[slot + half]), ~operand_head{0}, 0};
    }

    /// `field` is the root's, and stands for the same field of the node at the place.
    word_source source_at(std::uint8_t place, const void* field, int further = 0) const {
        return {place, static_cast<std::uint16_t>(static_cast<const std::byte*>(field) + further -
                                                  reinterpret_cast<const std::byte*>(&root_))};
    }
    word_source payload_at(std::uint8_t place, int further = 0) const {
        return source_at(place, &root_.payload, further);
    }

    // Rules.

    /// Returns the rule's one result, if it has one. It recurses as deep as forms nest.
    value apply(rule_id rule, std::uint8_t root, bool is_for_itself) {
        application run(rule, is_for_itself);
        cost_ += work_.costs[rule];
        run.places[0] = root;
        for (std::size_t i = 0; i != run.pattern.entered_count(); ++i) {
            run.places[i + 1] = place_at(run, run.pattern.entered()[i]);
            if (run.pattern.absorbs_effects()) fold(run.places[i + 1]);
        }
        const value result = run_program(run);
        // A leaf that the program ignores is demanded all the same.
        for (std::size_t i = 0; i != run.pattern.leaf_count() && !is_refused_; ++i) {
            if (tables::goals[run.pattern.leaf_at(i).goal].kind != goal_kind::form) {
                register_of_leaf(run, i, 0);
            } else if (!has_slot(run.made_forms, i)) {
                is_refused_ = true;
            }
        }
        return result;
    }

    value run_program(application& run) {
        const result_locals result = read_result_locals<tables>(run.code, run.pattern);
        while (!is_refused_) {
            const std::size_t step = run.code.number();
            if (step >= first_emit) {
                add_member(run, (step - first_emit) / 2, (step - first_emit) % 2 != 0);
            } else if (step == give_local_step || step == give_step) {
                const value given =
                    step == give_step ? value_of(run, run.code.number()) : run.locals[result.low];
                const goal& reached = tables::goals[run.pattern.goal()];
                if (reached.kind != goal_kind::form) set_own(reached.slot, given);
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
            const value made = make_leaf_form(run, first);
            run.locals[run.local_count++] = made;
        } else if (step == hook_step || (step == result_step && first != 0)) {
            is_refused_ = true;
        } else {
            const auto second = static_cast<std::uint8_t>(run.code.number());
            const value from = value_of(run, run.code.number());
            if (step == result_step) return set_own(second, from);
            const std::size_t start = pool_.size;
            push(pool_, for_register(new_register(run), static_cast<std::uint8_t>(first), true));
            push(pool_, for_register(from, second, false));
            add_instruction(opcode::copy, start);
        }
    }

    /// Emission gives a variadic result the next registers.
    void add_extras() {
        tile_instruction& latest = instructions_.items[instructions_.size - 1];
        takes_extras_ = latest.takes_extras = true;
        latest.registers_before_extras = register_count_;
        if (root_.type == 0 || tables::operations[root_.operation].result_count != 0) return;
        const goal& held_in = tables::goals[tables::types[root_.type].for_arrivals];
        set_own(held_in.slot, next_register());
        if (held_in.kind == goal_kind::register_pair) set_own(held_in.slot + 1U, next_register());
    }

    value make_leaf_form(application& run, std::size_t number) {
        run.made_forms |= 1U << number;
        const leaf found = run.pattern.leaf_at(number);
        const std::uint8_t slot = tables::goals[found.goal].slot;
        const std::uint8_t place = place_at(run, found.edge);
        if (is_refused_) return {};
        const bool is_own = run.is_for_itself && found.edge == root_edge;
        const rule_id rule = nodes_[place].node->form_rule(slot, is_own);
        if (!is_own) {
            add_stage(nodes_[place].path, slot, rule);
            if (rule < tables::first_chain) fold(place);
        }
        return apply(rule, place, is_own);
    }

    /// Tiles that begin alike share their first stages.
    void add_stage(std::uint32_t path, std::uint8_t slot, rule_id rule) {
        const tile_stage* known = nullptr;
        if (stage_ != 0) {
            known = records_.find<tile_stage>(further_stage_key(stage_, form_rule_));
        } else if (const record_offset first = first_stages<tables::slot_count>::find(
                       records_, before_.choices, before_.demanded)) {
            known = records_.at<tile_stage>(first);
        }
        if (known == nullptr) {
            auto* const added = records_.add<tile_stage>();
            is_refused_ |= added == nullptr;
            if (added == nullptr) return;
            added->path = path;
            added->slot = slot;
            publish(*added);
            known = added;
        }
        stage_ = records_.offset_of(known);
        form_rule_ = rule;
    }

    // Operands.

    value next_register() {
        return {{new_registers, 0}, id_bits, head_of_register(register_count_++)};
    }
    value new_register(application& run) { return run.locals[run.local_count++] = next_register(); }

    value value_of(const application& run, std::size_t argument) {
        const std::size_t index = index_in(argument);
        const source_code source = source_in(argument);
        if (source == source_code::local) return run.locals[index];
        if (source == source_code::unit)
            return {{}, 0, head_of_register(static_cast<std::uint32_t>(index) | physical_bit)};
        return register_of_leaf(run, index, source == source_code::leaf_high ? 1U : 0U);
    }

    static pending_operand for_fixed(const operand& fixed) { return {fixed, {}, {}, false, {}}; }

    static pending_operand for_register(value held, std::uint8_t register_class, bool is_output) {
        return {register_operand(register_of(held.added), register_class, is_output),
                held.source,
                {held.mask, 0},
                false,
                {}};
    }

    pending_operand for_payload(operand_kind kind, std::uint8_t place) const {
        pending_operand number = for_fixed(number_operand(kind, 0));
        const bool is_value = kind == operand_kind::immediate;
        number.source = payload_at(place, is_value ? 0 : offset_of_id);
        number.masks[is_value ? 1 : 0] = is_value ? ~std::uint64_t{0} : id_bits;
        return number;
    }

    pending_operand for_number(const application& run, operand_kind kind, std::size_t argument) {
        pending_operand number = for_fixed(number_operand(kind, 0));
        const std::size_t index = index_in(argument);
        if (source_in(argument) == source_code::payload) {
            number = for_payload(kind, run.places[index]);
        } else if (source_in(argument) != source_code::expression) {
            is_refused_ = true;
        } else if (const chunk_view& chunk = tables::chunk_with(run.rule);
                   is_constant(chunk, index)) {
            number.fixed = number_operand(kind, evaluate<tables>(no_payloads{}, chunk, index));
        } else {
            number.is_computed = true;
            number.computed = {0, run.rule, static_cast<std::uint32_t>(index), {}};
            for (std::size_t i = 0; i <= run.pattern.entered_count(); ++i)
                number.computed.places[i] = run.places[i];
        }
        return number;
    }

    /// An instruction or a form. A form's operands stay in the pool, where its value points.
    void add_member(application& run, std::size_t member, bool is_form) {
        const instruction_traits traits =
            machine::traits[is_form ? machine::opcode_count + member : member];
        const operand_constraint* wanted = machine::constraints.data() + traits.first_constraint;
        const auto first = static_cast<std::uint32_t>(pool_.size);
        const operand form{operand_kind::form, absent, false, static_cast<std::uint32_t>(member),
                           first + 1};
        if (is_form) push(pool_, for_fixed(form));
        for (std::size_t i = 0; i != traits.operand_count && !is_refused_; ++i) {
            const std::uint8_t in_class = wanted[i].register_class;
            if (i < traits.output_count) {
                push(pool_, for_register(new_register(run), in_class, true));
            } else if (wanted[i].kind == operand_kind::virtual_register) {
                const value held = value_of(run, run.code.number());
                push(pool_, for_register(held, in_class, false));
            } else if (wanted[i].kind == operand_kind::form) {
                push(pool_, pool_.items[value_of(run, run.code.number()).added]);
            } else {
                push(pool_, for_number(run, wanted[i].kind, run.code.number()));
            }
        }
        if (is_form) {
            run.locals[run.local_count++] = {{}, 0, first};
        } else {
            add_instruction(static_cast<opcode>(member), first);
        }
    }

    /// Its declared operands are at the end of the pool. Those of its forms go after them.
    void add_instruction(opcode code, std::size_t first) {
        tile_instruction added{code, 0, 0, false, 0};
        for (std::size_t next = first; next != pool_.size && !is_refused_; ++next) {
            pending_operand each = pool_.items[next];
            if (operand& form = each.fixed; form.kind == operand_kind::form) {
                const pending_operand* const own = pool_.items + form.value;
                form.value = static_cast<std::int64_t>(pool_.size - first);
                for (std::size_t i = 0; i != machine::tables.forms[form.id].operand_count; ++i)
                    push(pool_, own[i]);
            }
            push(operands_, {{each.masks[0], each.masks[1]},
                             {head_of(each.fixed), static_cast<std::uint64_t>(each.fixed.value)},
                             each.source});
            if (each.is_computed) {
                push(computed_, each.computed).position = added.operand_count;
                ++added.computed_count;
            }
            ++added.operand_count;
        }
        pool_.size = first;
        push(instructions_, added);
    }

    Workspace& work_;
    record_table& records_;
    state& root_;
    const state& before_;
    record_offset stage_ = 0; ///< The latest, if a form has been read.
    rule_id form_rule_ = 0;   ///< What it read.
    bool takes_extras_ = false;
    for_a_phi serves_ = for_a_phi::not_at_all;
    bool is_refused_ = false;
    std::uint32_t cost_ = 0;
    std::uint16_t register_count_ = 0;
    std::uint32_t done_ = 0;   ///< The root's demanded slots that have been seen to.
    std::uint32_t filled_ = 0; ///< The slots that `own_` has.
    value own_[tables::slot_count]{};
    place_facts nodes_[most_places];
    buffer<step_type, most_places - 1> steps_;
    buffer<tile_instruction, 24> instructions_;
    buffer<operand_template, 72> operands_;
    buffer<computed_operand, 8> computed_;
    buffer<tile_result, tables::slot_count> results_;
    buffer<pending_operand, 32> pool_;
};
// NOLINTEND(*-member-init)

} // namespace ctisel::inline v1::detail
