// Checks that nothing in a rule's result overwrites a flag or a register that is still needed. The
// result is straight-line code, so the definition that reaches a read is the latest write before
// it. That write is at fault if it only clobbers what is read, or if it hides an earlier write that
// nothing has read and that has no other purpose.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <ctisel/check/batches.hpp>
#include <ctisel/model/state_use.hpp>

namespace ctisel::inline v1::detail::clobbering {

/// Without one of these, a term neither reads nor writes a flag or a particular register.
inline constexpr std::uint32_t fixes_state = has_machine_state | has_register_constraints;

/// For each nonterminal, what its forms read, and what the instructions that produce it write.
struct nonterminal_uses {
    state_use of[max_classes];
    register_set contains[max_classes]; ///< As sets of class numbers.
};

template <class Target>
constexpr nonterminal_uses find_own_uses(std::size_t first, std::size_t end) {
    const target_model& target = model_of<Target>;
    nonterminal_uses uses{};
    for (std::size_t i = first; i < end; ++i) {
        const rule_model* rule = valid_rules_of<Target>.items[i];
        if (!produces_form(*rule)) continue;
        const std::size_t id = target.catalog.number_of(*rule->results.items[0].value_class);
        for (const step& each : rule->steps) {
            const state_use own = state_use_of(target, *each.instruction);
            if (each.instruction->is_form) uses.of[id].reads |= own.reads;
            uses.of[id].sets |= own.writes();
        }
        for (const capture& bound : rule->captures)
            if (bound.operand->is_nonterminal())
                uses.contains[id] |= register_set::of(
                    static_cast<unsigned>(target.catalog.number_of(*bound.operand->value_class)));
    }
    return uses;
}

/// Adds up the batches, and gives each nonterminal the uses of those inside it.
constexpr nonterminal_uses combine(std::size_t class_count, const auto& batches) {
    nonterminal_uses uses{};
    const auto add = [&uses](std::size_t to, const nonterminal_uses& from, std::size_t id) {
        uses.of[to].reads |= from.of[id].reads;
        uses.of[to].sets |= from.of[id].sets;
        uses.contains[to] |= from.contains[id];
    };
    for (const nonterminal_uses* batch : batches)
        for (std::size_t id = 0; id < class_count; ++id) add(id, *batch, id);
    for (unsigned inner = 0; inner < class_count; ++inner)
        for (std::size_t outer = 0; outer < class_count; ++outer)
            if (!uses.contains[outer].empty() && uses.contains[outer].contains(inner))
                add(outer, uses, inner);
    return uses;
}

template <class Target>
inline constexpr nonterminal_uses nonterminal_uses_of =
    combine(catalog_of<Target>.classes.size,
            in_batches<find_own_uses<Target>, valid_rules_of<Target>.size, batch_size>);

/// Follows a result in the order that it is emitted.
class sequence_check {
public:
    constexpr sequence_check(reporter& out, const nonterminal_uses& uses, const rule_model& rule)
        : out_(out), uses_(uses), rule_(rule) {}

    constexpr void run() {
        for (std::size_t i = 0; i < rule_.steps.size; ++i) {
            const step& each = rule_.steps.items[i];
            for (const argument& given : rule_.arguments_of(each)) make_on_first_use(given);
            if (!each.instruction->is_form) run_instruction(each);
        }
        for (const rule_result& result : rule_.results) {
            make_on_first_use(result.value);
            read_argument(result.value, text_of<"the result's user">);
            if (result.value_class->is_pair())
                read_argument(result.high, text_of<"the result's user">);
        }
    }

private:
    /// An instruction, or all that is emitted for a nonterminal operand.
    struct writer {
        text name;
        location where;
        state_use use;
        std::size_t capture;
        bool has_no_other_purpose;
        bool is_read;
    };

    constexpr const state_use& use_of_capture(std::size_t index) const {
        return uses_.of[out_.target.catalog.number_of(*rule_.captures[index].operand->value_class)];
    }
    constexpr bool is_made_here(const argument& given) const {
        return given.kind == argument_kind::capture &&
               rule_.captures[given.index].operand->is_nonterminal();
    }

    constexpr void make_on_first_use(const argument& given) {
        if (!is_made_here(given) || ((made_ >> given.index) & 1U) != 0) return;
        made_ |= 1U << given.index;
        const operand_model& operand = *rule_.captures[given.index].operand;
        state_use use{};
        use.clobbers = use_of_capture(given.index).sets; // No other operand may rely on them.
        writers_.push({operand.name, operand.value_class->where, use, given.index, false, false});
    }

    constexpr void run_instruction(const step& of) {
        const instruction_model& instruction = *of.instruction;
        const list<argument> arguments = rule_.arguments_of(of);
        state_use use = state_use_of(out_.target, instruction);
        read(use, instruction.name);
        for (const argument& given : arguments) read_argument(given, instruction.name);
        for (std::size_t i = 0; i < instruction.operands.size; ++i) {
            const text& fixed = instruction.operands.items[i]->fixed;
            if (fixed.empty()) continue;
            const auto units = state_set::of(out_.target.registers.units_of(fixed));
            if (i < instruction.output_count) {
                use.sets |= units;
            } else if (arguments[i - instruction.output_count].source->name != fixed) {
                use.clobbers |= units - use.sets;
            }
        }
        const bool has_no_other_purpose =
            instruction.output_count == 0 &&
            ((instruction.declared.values | instruction.meaning_effects |
              instruction.pattern->summary) &
             (stores | side_effects | traps | terminates | calls)) == 0;
        writers_.push(
            {instruction.name, instruction.where, use, not_found, has_no_other_purpose, false});
    }

    /// A form reads its flags when the instruction that has it runs.
    constexpr void read_argument(const argument& given, const text& reader) {
        if (given.kind == argument_kind::reg) {
            const auto units = state_set::of(out_.target.registers.units_of(given.source->name));
            read({units, units, {}, {}}, reader);
        } else if (is_made_here(given)) {
            read_capture(given.index, reader);
        } else if (given.kind == argument_kind::output &&
                   rule_.steps[given.index].instruction->is_form) {
            const step& form = rule_.steps[given.index];
            read(state_use_of(out_.target, *form.instruction), reader);
            for (const argument& inner : rule_.arguments_of(form)) read_argument(inner, reader);
        }
    }

    constexpr void read_capture(std::size_t index, const text& reader) {
        const state_set needed = use_of_capture(index).reads;
        for (std::size_t i = writers_.size - 1; writers_[i].capture != index; --i)
            report(writers_[i], writers_[i].use.writes() & needed, reader);
    }

    constexpr void read(const state_use& use, const text& reader) {
        state_set sought = use.reads;
        for (std::size_t i = writers_.size; i-- > 0 && !sought.empty();) {
            writer& last = writers_[i];
            const state_set found = last.use.writes() & sought;
            if (found.empty()) continue;
            last.is_read = true;
            const state_set clobbered = found & last.use.clobbers;
            report(last, last.capture == not_found ? clobbered & use.needs : clobbered, reader);
            for (std::size_t k = 0; k < i; ++k)
                report(last, lost(writers_[k], found, clobbered), reader);
            sought = sought - found;
        }
    }

    /// What an earlier instruction wrote in vain, because its reader finds a later value instead.
    static constexpr state_set lost(const writer& earlier, const state_set& found,
                                    const state_set& clobbered) {
        if (earlier.is_read) return {};
        return earlier.has_no_other_purpose ? earlier.use.writes() & found
                                            : earlier.use.sets & clobbered;
    }

    constexpr void report(const writer& culprit, const state_set& what, const text& reader) {
        if (what.empty() || has_reported_) return;
        has_reported_ = true;
        out_.report(*rule_.syntax,
                    rule_.blame(tag::clobbered_state, culprit.name, name_of(what), reader)
                        .with(culprit.where));
    }

    constexpr text name_of(const state_set& what) const {
        if (what.flags != 0)
            return out_.target.catalog
                .flags[static_cast<std::size_t>(std::countr_zero(what.flags))]
                ->name;
        for (const register_model& each : out_.target.registers.registers)
            if (each.unit == register_set{what.low, what.high}.first()) return each.name;
        return {};
    }

    reporter& out_;
    const nonterminal_uses& uses_;
    const rule_model& rule_;
    bounded_list<writer, max_steps + max_pattern_nodes> writers_{};
    std::uint32_t made_ = 0;
    bool has_reported_ = false;
};

/// Skips the rules that are too short to lose a value. That takes two writers, or a writer and a
/// reader.
template <class Target>
constexpr void check_sequence_in(reporter& out, const rule_model& rule) {
    const nonterminal_uses& uses = nonterminal_uses_of<Target>;
    std::size_t participants = 0;
    const bool has_forms = (rule.syntax->summary & has_nonterminals) != 0;
    for (std::size_t i = 0; has_forms && i < rule.captures.size; ++i) {
        const operand_model& operand = *rule.captures.items[i].operand;
        if (!operand.is_nonterminal()) continue;
        const state_use& use = uses.of[out.target.catalog.number_of(*operand.value_class)];
        if (!use.sets.empty() || !use.reads.empty()) ++participants;
    }
    if (participants == 0 && (rule.syntax->summary & fixes_state) == 0) return;
    if (rule.is_own_pattern ? participants > 1
                            : participants + rule.steps.size > 1 ||
                                  rule.results.items[0].value.kind == argument_kind::reg)
        sequence_check(out, uses, rule).run();
}

} // namespace ctisel::inline v1::detail::clobbering
