// The verification condition of a recipe. One run does what the recipe's word says, and the other
// executes its steps. They must agree on the arguments, the stack pointer, every register that is
// not free for scratch, control and traps, and on the flags where the word must keep them.
//
// In memory a recipe may touch only its own slot, and what it has itself taken by lowering the
// stack pointer. So it can save a register for a moment by a push and a pop.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/check/convention/operand_fit.hpp>
#include <ctisel/semantics/convention/claimed_runs.hpp>
#include <initializer_list>

namespace ctisel::inline v1::detail::semantics {

class recipe_condition : claimed_runs {
public:
    using claimed_runs::claimed_runs;

    constexpr void write() {
        const conventions::misfit misfit =
            conventions::misfit_finder(demands_, claim_.recipe).run();
        if (!misfit.operand.empty())
            return refute(text_of<"register unit of an operand">, misfit.operand, misfit.unit);
        choose_numbers();
        if (claim_.kind == claim_kind::recipe_operands) return check_without_meanings();
        if (takes_list(kind_))
            return static_cast<void>(
                terms_.give_up(obstacle::no_meaning, text_of<"a register list">));
        if (stack_name_.empty() && kind_ != recipe_kind::copy && kind_ != recipe_kind::jump)
            return static_cast<void>(
                terms_.give_up(obstacle::no_meaning, text_of<"stack_pointer">));
        if (kind_ == recipe_kind::set_frame_pointer && frame_pointer_ == absent)
            return static_cast<void>(
                terms_.give_up(obstacle::no_meaning, text_of<"frame_pointer">));
        if (!stack_name_.empty()) first_stack_ = stack_of(expected_);
        choose_registers();
        do_what_word_says();
        for_each_attribute(*claim_.syntax, [&](const term& step) {
            if (step.kind == word::emit && terms_.obstacle == obstacle::none) run_step(step);
        });
        if (terms_.obstacle == obstacle::none) compare_runs();
    }

private:
    // What the recipe is given.

    /// An immediate that is computed from a register's unit gets an arbitrary one.
    constexpr void choose_numbers() {
        for (const int which : {0, 1}) {
            node_id& number = numbers_[which];
            if (which == 0 ? takes_size(kind_) || takes_list(kind_) : takes_offset(kind_)) {
                const text& name = which != 0          ? text_of<"offset">
                                   : takes_size(kind_) ? text_of<"bytes">
                                                       : text_of<"list">;
                number = amount_ =
                    terms_.input({origin::immediate, name, 0, false, &claim_.amounts}, max_bits);
                obligations_.assume(passes_guards(terms_, claim_.amounts, number));
            } else if (which == 0 && kind_ == recipe_kind::jump) {
                number = terms_.resize(
                    terms_.input({origin::operand, text_of<"label">}, label_bits), max_bits);
            } else if (conventions::is_register_argument(kind_, which)) {
                number = terms_.resize(terms_.anything(text_of<"unit">, 7), max_bits);
            } else {
                number = terms_.number(0, max_bits);
            }
        }
    }

    constexpr void choose_registers() {
        if (class_ == absent) {
            arguments_[0] =
                hold_in_both(terms_.anything(text_of<"register">, 8), {}, text_of<"register">);
            return;
        }
        const class_model& moved = *facts_.target.catalog.classes[class_];
        const unsigned bits = demands_.traits(class_).bits;
        const promise kept = claim_.moved.bits != 0 ? claim_.moved : promise{bits};
        const bool is_float =
            moved.holds.size == 1 && moved.holds[0].type->kind == type_kind::floating;
        const node_id narrow =
            terms_.input({origin::operand, text_of<"value">, 0, is_float}, kept.bits);
        value_ = hold_in_both(
            terms_.resize(narrow, bits,
                          kept.upper == upper_bits::sign ? operation_id::sext : operation_id::zext),
            kind_ == recipe_kind::reach_slot ? promise_of(moved, *no_type, bits) : kept.upper,
            text_of<"value">);

        const bool gives_value =
            kind_ == recipe_kind::copy || kind_ == recipe_kind::reload || kind_ == recipe_kind::pop;
        const content stale =
            hold_in_both(terms_.anything(text_of<"destination">, bits), {}, text_of<"destination">);
        set_argument(0, gives_value ? stale : value_);
        if (kind_ == recipe_kind::copy) set_argument(1, value_);
        actual_.state.commit();
        wanted_[0] = wanted_[1] = value_;
    }

    /// An argument that is also a named register lives in the machine's state.
    constexpr void set_argument(std::size_t which, const content& held) {
        arguments_[which] = held;
        if (claim_.arguments[which] != absent)
            actual_.state.write_register(whole_name(claim_.arguments[which]), held);
    }
    constexpr content argument(std::size_t which) {
        if (claim_.arguments[which] == absent) return arguments_[which];
        return actual_.state.read_register(whole_name(claim_.arguments[which]));
    }

    constexpr node_id computed(const term& expression) {
        return fold(formula_domain{terms_}, expression,
                    [&](const term& leaf) { return numbers_[leaf.value]; });
    }

    constexpr node_id stack_of(symbolic_run& run) {
        return run.state.read(run.state.read_register(stack_name_),
                              facts_.bits_of_register(stack_name_));
    }
    constexpr node_id above(node_id stack, node_id offset,
                            operation_id direction = operation_id::add) {
        return terms_.apply(direction, stack, terms_.resize(offset, terms_.bits(stack)));
    }

    // What should happen.

    constexpr node_id perform(symbolic_run& run, operation_id operation, node_id a, node_id b = no,
                              unsigned bits = 0) {
        const operation_model model = standard_model(operation, bits != 0 ? 1 : 0);
        application use{&model, {a, b}, {bits}, false, {}};
        run.effects.perform(use);
        run.effects.commit_stores();
        return use.results[0];
    }

    constexpr void expect_stack(node_id bytes, operation_id direction) {
        const node_id moved = above(first_stack_, bytes, direction);
        expected_.state.write_register(stack_name_, expected_.state.hold(moved, {}, stack_name_));
        expected_.state.commit();
    }

    constexpr void expect_frame_pointer() {
        const std::int64_t offset =
            std::int64_t{demands_.frame_record_depth()} - claim_.convention->frame_pointer_distance;
        const node_id record = above(first_stack_, terms_.signed_number(offset, max_bits));
        const text& name = whole_name(frame_pointer_);
        expected_.state.write_register(name, expected_.state.hold(record, {}, name));
        expected_.state.commit();
    }

    constexpr void own_slot(node_id address, unsigned bytes) {
        slot_address_ = address;
        slot_bytes_ = bytes;
    }

    constexpr void do_what_word_says() {
        using enum recipe_kind;
        const std::uint32_t bytes = class_ == absent ? 0 : slot_bytes_of(demands_.traits(class_));
        const node_id size = terms_.number(bytes, max_bits);
        switch (kind_) {
        case copy:
        case push_list:
        case pop_list:
        case pop_and_return: break;
        case spill:
        case reload: own_slot(above(first_stack_, amount_), bytes); break;
        case push:
            own_slot(above(first_stack_, size, operation_id::sub), bytes);
            expect_stack(size, operation_id::sub);
            break;
        case pop:
            own_slot(first_stack_, bytes);
            expect_stack(size, operation_id::add);
            break;
        case jump:
            perform(expected_, operation_id::jump, terms_.resize(numbers_[0], label_bits));
            break;
        case grow_stack: expect_stack(amount_, operation_id::sub); break;
        case shrink_stack: expect_stack(amount_, operation_id::add); break;
        case probe_stack: own_slot(first_stack_, probe_bytes()); break;
        case reach_slot: run_replaced(); break;
        case set_frame_pointer: expect_frame_pointer(); break;
        }
        if (kind_ == reload || kind_ == pop)
            perform(actual_, operation_id::store, slot_address_, image_of_value());
    }

    /// A probe may overwrite a word, or the least that a frame can be.
    constexpr unsigned probe_bytes() const {
        const unsigned word_bytes = terms_.bits(first_stack_) / 8;
        return demands_.frame_alignment() > word_bytes ? demands_.frame_alignment() : word_bytes;
    }

    /// The value as it lies in memory: in whole bytes, with its promise kept in the last of them.
    constexpr node_id image_of_value() {
        return expected_.state.read(value_, (terms_.bits(value_.value) + 7) / 8 * 8);
    }

    /// The recipe knows the slot and the first register, and every other operand is arbitrary.
    constexpr void fill_replaced(frame& within) {
        const instruction_model& instruction = within.instruction;
        for (std::size_t i = 0; i < instruction.operands.size; ++i) {
            const operand_model& operand = *instruction.operands[i];
            if (operand.kind == word::out) {
                if (i != 0)
                    refute(text_of<"count of results">, instruction.name, instruction.output_count);
            } else if (operand.kind == word::slot) {
                within.operands[i] = hold_in_both(above(first_stack_, amount_), {}, operand.name);
            } else if (!instruction.is_form && i == claim_.operand) {
                frame form = frame_for(*claim_.other);
                fill_replaced(form);
                within.operands[i] = run_expected(form);
            } else {
                within.operands[i] =
                    is_first_register(operand) ? value_ : any_input(within, operand);
            }
        }
    }

    constexpr bool is_first_register(const operand_model& input) const {
        for (const operand_model* operand : claim_.one->operands)
            if (operand->is_register())
                return operand->name == input.name || operand->tied_to == input.name;
        return false;
    }

    constexpr void run_replaced() {
        frame within = frame_for(*claim_.one);
        fill_replaced(within);
        run_expected(within);
        if (claim_.one->output_count != 0) wanted_[0] = within.operands[0];
    }

    // What does happen.

    constexpr content input_from(const term& given, const operand_model& operand) {
        if (given.kind == word::emit) return run_emit(given);
        if (given.kind == word::reg) return actual_.state.read_register(given.name);
        if (operand.is_register()) return argument(static_cast<std::size_t>(given.value));
        const node_id number = computed(given);
        // A slot stands for an address, although the allocator writes only its offset.
        const bool is_address = operand.kind == word::slot && !stack_name_.empty();
        return actual_.state.hold(is_address ? above(stack_of(actual_), number) : number, {},
                                  operand.name);
    }

    constexpr content run_emit(const term& emit) {
        frame within = frame_for(facts_.target.own_version_of(*emit.children[0]->instruction));
        const instruction_model& emitted = within.instruction;
        for (std::size_t i = emitted.output_count; i < emitted.operands.size; ++i)
            within.operands[i] = input_from(*emit.children[i + 1], *emitted.operands[i]);
        const content value = run_actual(within);
        for (std::size_t i = 0; i < emitted.output_count; ++i) {
            const term& place = *emit.children[i + 1];
            if (place.kind == word::reg) {
                actual_.state.write_register(place.name, within.operands[i]);
            } else {
                set_argument(static_cast<std::size_t>(place.value), within.operands[i]);
            }
        }
        if (!emitted.is_form) actual_.state.commit();
        return value;
    }

    constexpr void run_step(const term& emit) {
        const behaviour& effects = actual_.effects;
        const std::size_t loads_before = effects.reads.size;
        const std::size_t stores_before = effects.writes.size;
        const node_id stack_before = stack_name_.empty() ? no : stack_of(actual_);
        run_emit(emit);
        if (terms_.obstacle != obstacle::none || kind_ == recipe_kind::reach_slot) return;
        for (std::size_t i = loads_before; i < effects.reads.size; ++i)
            check_access(effects.reads[i], stack_before, text_of<"load address">,
                         text_of<"bytes loaded">);
        for (std::size_t i = stores_before; i < effects.writes.size; ++i)
            check_access(effects.writes[i], stack_before, text_of<"store address">,
                         text_of<"bytes stored">);
    }

    // The obligations.

    /// Whether an access lies from `stack` upwards, and below where the stack pointer was at first.
    constexpr node_id is_in_taken_room(const access& made, node_id stack) {
        using enum operation_id;
        if (stack == first_stack_) return no;
        const node_id room = terms_.apply(sub, first_stack_, stack);
        const node_id start =
            terms_.apply(sub, terms_.resize(made.address, terms_.bits(stack)), stack);
        return terms_.both(terms_.both(terms_.make(slt, 1, terms_.number_like(room, 0), room),
                                       terms_.make(ult, 1, start, room)),
                           terms_.make(ult, 1, terms_.number_like(room, made.bytes - 1),
                                       terms_.apply(sub, room, start)));
    }

    constexpr void check_access(const access& made, node_id stack_before, const text& address,
                                const text& width) {
        node_id is_allowed = no;
        if (!stack_name_.empty())
            is_allowed = terms_.either(is_in_taken_room(made, stack_before),
                                       is_in_taken_room(made, stack_of(actual_)));
        if (made.bytes > slot_bytes_)
            return obligations_.require({width,
                                         {},
                                         is_allowed,
                                         terms_.number(slot_bytes_, 32),
                                         terms_.number(made.bytes, 32)});
        access slot = made;
        slot.address = terms_.resize(slot_address_, terms_.bits(made.address));
        slot.address_bits = terms_.bits(slot_address_);
        slot.bytes = slot_bytes_;
        obligations_.require({address,
                              {},
                              terms_.either(is_allowed, contains(terms_, slot, made)),
                              slot.address,
                              made.address});
        touches_slot_ = terms_.either(
            touches_slot_, terms_.both(made.happens, terms_.equal(slot.address, made.address)));
    }

    constexpr void compare_slot() {
        if (kind_ == recipe_kind::probe_stack)
            obligations_.require_equal(text_of<"count of accesses at the stack pointer">, yes, yes,
                                       touches_slot_);
        if (kind_ != recipe_kind::spill && kind_ != recipe_kind::push) return;
        const node_id image = image_of_value();
        const node_id stored =
            perform(actual_, operation_id::load, slot_address_, no, terms_.bits(image));
        const node_id wanted = value_.upper == upper_bits::unspecified ? value_.value : image;
        obligations_.require_equal(text_of<"stored value">, yes, wanted,
                                   terms_.resize(stored, terms_.bits(wanted)));
    }

    constexpr void compare_runs() {
        compare_slot();
        if (kind_ != recipe_kind::reach_slot) {
            // Each access has been judged already.
            actual_.effects.reads.size = actual_.effects.writes.size = 0;
        }
        effect_comparison(obligations_, expected_.effects, actual_.effects).run();
        if (class_ != absent) {
            const unsigned whole = facts_.whole_bits[class_];
            compare_contents(text_of<"register">, text_of<"arg<0>">, wanted_[0], argument(0),
                             whole);
            if (kind_ == recipe_kind::copy)
                compare_contents(text_of<"register">, text_of<"arg<1>">, wanted_[1], argument(1),
                                 whole);
        }
        if (!stack_name_.empty()) compare_register(stack_name_, terms_.bits(first_stack_));
        if (kind_ == recipe_kind::set_frame_pointer)
            compare_register(whole_name(frame_pointer_), terms_.bits(first_stack_));
        register_set kept = demands_.overwritten_by(claim_.recipe, demands_.scratch());
        if (kind_ == recipe_kind::reach_slot) {
            const state_set sets = state_use_of(facts_.target, *claim_.one).sets;
            kept |= register_set{sets.low, sets.high};
        }
        compare_registers(kept - demands_.only(claim_.arguments[0]) -
                          demands_.only(claim_.arguments[1]));
        if (must_keep_flags(kind_) && actual_.state.flags.size != 0) compare_flags();
    }

    constexpr void compare_flags() {
        for (std::size_t i = 0; i != facts_.target.catalog.flags.size; ++i)
            if (const text& name = facts_.target.catalog.flags[i]->name;
                (guarded_flags_ >> i & 1U) == 0)
                obligations_.require_equal(text_of<"flag">, yes, expected_.state.read_flag(name),
                                           actual_.state.read_flag(name), name);
    }

    /// Without meanings, nothing shows that a register or a flag which is written is restored.
    constexpr void check_without_meanings() {
        for (const register_unit unit : demands_.overwritten_by(claim_.recipe, demands_.scratch()))
            refute(text_of<"unit of an overwritten register">, demands_.register_name(unit), unit);
        for_each_emit_of(
            facts_.target, *claim_.syntax, [&](const instruction_model& emitted, const term& emit) {
                if (must_keep_flags(kind_) &&
                    (state_use_of(facts_.target, emitted).writes().flags & ~guarded_flags_) != 0)
                    refute(text_of<"count of steps that change a flag">, emitted.name, 1);
                for (std::size_t i = 0; i < emitted.operands.size; ++i) {
                    const operand_model& operand = *emitted.operands[i];
                    if (operand.kind != word::imm) continue;
                    const node_id value = computed(*emit.children[i + 1]);
                    obligations_.require({text_of<"immediate">, operand.name,
                                          passes_guards(terms_, operand, value), value, value});
                }
            });
    }

    const recipe_kind kind_ = claim_.convention->recipes[claim_.recipe].kind;
    const std::uint8_t class_ = demands_.argument_class(claim_.convention->recipes[claim_.recipe]);
    const text& stack_name_ = claim_.convention->stack_pointer_name;
    const register_unit frame_pointer_ = claim_.convention->settings.frame_pointer;
    const std::uint32_t guarded_flags_ = stated_clobbers(facts_.target, *claim_.syntax).flags;
    node_id numbers_[2]{}; ///< The arguments, as an immediate sees them.
    node_id amount_ = no;  ///< The offset or the size.
    node_id first_stack_ = no;
    content value_{};        ///< What is moved.
    content arguments_[2]{}; ///< What the argument registers hold now, and should hold at the end.
    content wanted_[2]{};
    node_id slot_address_ = no;
    unsigned slot_bytes_ = 0;
    node_id touches_slot_ = no;
};

} // namespace ctisel::inline v1::detail::semantics
