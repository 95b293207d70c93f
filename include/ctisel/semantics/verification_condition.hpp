// Builds a rule's verification condition by symbolic execution. The source pattern and the emitted
// instructions run on the same variables. The rule is right if, whenever its guards hold and the
// source is within its domain, both sides give the same results and effects.
//
// A nonterminal in a source stands for any value of its type, and the rules that produce it have
// conditions of their own. So checking each rule alone covers every way of combining them. That
// value is read when its user runs, so it is no longer the source's once something that it may
// depend on has changed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/model/findings.hpp>
#include <ctisel/semantics/compare_effects.hpp>
#include <ctisel/semantics/execute.hpp>
#include <ctisel/semantics/named_registers.hpp>

namespace ctisel::inline v1::detail::semantics {

constexpr bool reads_flags(const term& within) {
    if ((within.summary & has_machine_state) == 0 || within.kind == word::clobbers) return false;
    if (within.kind == word::flag) return true;
    if (within.kind == word::set) return reads_flags(*within.children[within.children.size - 1]);
    if (within.kind == word::fragment && reads_flags(*within.definition)) return true;
    for (const term* child : within.children)
        if (reads_flags(*child)) return true;
    return false;
}

class condition_builder {
public:
    constexpr condition_builder(formula& terms, obligation_list& obligations,
                                const target_facts& facts, const rule_model& rule)
        : terms_(terms), obligations_(obligations), facts_(facts), rule_(rule),
          state_(terms, facts), source_(terms, memory_, true), result_(terms, memory_, false),
          registers_(state_, rule) {}

    constexpr void write() {
        node_id expected[max_results]{};
        read_source(expected);
        for (std::size_t i = 0; i < rule_.steps.size && terms_.obstacle == obstacle::none; ++i)
            if (!rule_.steps.items[i].instruction->is_form) run_step(i);
        if (terms_.obstacle != obstacle::none) return;
        // A form that is the result may load, so it is read before the effects are compared.
        content actual[max_results]{};
        for (std::size_t i = 0; i < rule_.results.size; ++i) actual[i] = result_content(i);
        effect_comparison effects(obligations_, source_, result_);
        effects.run();
        for (std::size_t i = 0; i < rule_.results.size; ++i)
            compare_result(rule_.results.items[i], expected[i], actual[i]);
        if (registers_.has_written_reserved()) {
            state_.commit(); // A form that is the result may have written one.
            registers_.require_restored(
                obligations_, terms_.inverse(terms_.either(source_.trapped, result_.branched)));
        }
        if (rule_.results.size != 0) effects.forbid_traps_outside_domain(guards_hold_);
    }

private:
    constexpr void read_source(node_id* expected) {
        for (std::size_t i = 0; i < rule_.captures.size; ++i) bind(i);
        const frame outside{no_instruction, no_pattern};
        expression_reader(state_, source_, obligations_, outside)
            .pattern(rule_, 0, expected, [&](const pattern_node& node) {
                const node_id value = captures_[node.capture].value;
                if (node.source->kind == word::imm)
                    obligations_.assume(passes_guards(terms_, *node.source->operand, value));
                return terms_.resize(value, bits_of(*node.type), operation_id::sext);
            });
        for (const term* condition : rule_.conditions)
            obligations_.assume(is_nonzero(terms_, computed(*condition)));
        guards_hold_ = obligations_.premise;
        obligations_.assume(source_.in_domain);
    }

    constexpr void bind(std::size_t index) {
        const operand_model& operand = *rule_.captures.items[index].operand;
        const type_model& type = *rule_.nodes.items[rule_.captures.items[index].node].type;
        const unsigned bits = bits_of(type);
        if (bits > max_formula_bits) terms_.give_up(obstacle::unsupported_type, type.name);
        const bool is_immediate = operand.kind == word::imm;
        // An immediate has 64 bits, which a wider type extends with their sign.
        node_id value = terms_.input({is_immediate ? origin::immediate : origin::operand,
                                      operand.name, 0, type.kind == type_kind::floating, &operand},
                                     is_immediate && bits > max_bits ? max_bits : bits);
        if (is_immediate)
            value =
                terms_.resize(value, max_bits, bits == 1 ? operation_id::zext : operation_id::sext);
        captures_[index] = state_.hold(
            value, is_immediate ? upper_bits::sign : promise_of(*operand.value_class, type, bits),
            operand.name);
    }

    constexpr node_id computed(const term& expression) {
        return fold(formula_domain{terms_}, expression, [&](const term& named) {
            return captures_[rule_.find_capture(named.name)].value;
        });
    }

    /// A form is read when its user runs, and so sees the flags of that moment.
    constexpr content run_step(std::size_t index) {
        const instruction_model& instruction =
            facts_.target.own_version_of(*rule_.steps.items[index].instruction);
        const list<argument> arguments = rule_.arguments_of(rule_.steps.items[index]);
        frame within{instruction, facts_.pattern_of(instruction)};
        for (const argument& given : arguments)
            if (given.kind == argument_kind::capture && may_write_flags(given))
                state_.clobber_all_flags();
        for (std::size_t i = 0; i < arguments.size; ++i)
            within.operands[instruction.output_count + i] = content_of(arguments.items[i]);

        const node_id had_branched = result_.branched;
        registers_.place_inputs(within, arguments);
        const content value =
            execution(state_, result_, obligations_, within, flags_are_read_after(index)).run();
        registers_.place_outputs(within);
        registers_.note_writes(instruction);
        if (result_.branched != had_branched && registers_.has_written_reserved())
            registers_.require_restored(
                obligations_, terms_.both(terms_.inverse(had_branched), result_.branched));
        first_output_[index] = static_cast<std::uint8_t>(outputs_.size);
        for (std::size_t i = 0; i < instruction.output_count; ++i)
            outputs_.push(within.operands[i]);
        if (outputs_.overflowed) terms_.give_up(obstacle::too_large);
        return value;
    }

    constexpr bool may_write_flags(const argument& given) const {
        const class_model& value_class = *rule_.captures.items[given.index].operand->value_class;
        return !value_class.is_register_class && !value_class.name.empty() &&
               facts_.may_write_flags[facts_.target.catalog.number_of(value_class)];
    }

    /// When in doubt, it says yes. A form may stand before the step whose flags it reads.
    constexpr bool flags_are_read_after(std::size_t index) const {
        for (std::size_t i = 0; i < rule_.steps.size; ++i) {
            const instruction_model& other = *rule_.steps.items[i].instruction;
            if ((i > index || other.is_form) &&
                reads_flags(*facts_.target.own_version_of(other).syntax))
                return true;
        }
        return false;
    }

    constexpr content content_of(const argument& given) {
        switch (given.kind) {
        case argument_kind::capture:
            return given.part == whole_value ? read_capture(given.index) : half_of(given);
        case argument_kind::output:
            if (rule_.steps.items[given.index].instruction->is_form) return run_step(given.index);
            if (terms_.obstacle != obstacle::none) return state_.hold(no, {}, rule_.name);
            return outputs_[first_output_[given.index] + std::size_t{given.part}];
        case argument_kind::reg: return state_.read_register(given.source->name);
        default:
            return state_.hold(computed(*given.source), upper_bits::sign, text_of<"immediate">);
        }
    }

    /// Nothing is known of a memory operand's address, so any store may have changed it. A frame
    /// slot is found through a reserved register.
    constexpr content read_capture(std::size_t index) {
        const content& held = captures_[index];
        const bool is_made = ((captures_read_ >> index) & 1U) != 0;
        captures_read_ |= 1U << index;
        const bool has_stored = result_.writes.size != 0 || result_.transfers.size != 0;
        if (!has_stored && !registers_.has_written_reserved()) return held;

        const operand_model& operand = *rule_.captures[index].operand;
        unsigned depends = operand.kind == word::slot ? on_named_registers : 0;
        if (operand.is_nonterminal())
            depends = facts_.dependences[facts_.target.catalog.number_of(*operand.value_class)];
        node_id is_intact = (depends & on_named_registers) != 0 ? registers_.are_restored() : yes;
        if (has_stored && ((depends & on_memory_when_used) != 0 ||
                           (!is_made && (depends & on_memory_when_made) != 0)))
            is_intact = no;
        if (is_intact == yes) return held;
        const node_id changed =
            terms_.anything(text_of<"changed operand">, terms_.bits(held.value));
        return state_.hold(terms_.choose(is_intact, held.value, changed), held.upper, *held.name);
    }

    constexpr unsigned half_bits(const class_model& pair) const {
        return facts_.target.registers.classes[facts_.target.catalog.number_of(*pair.parent)].bits;
    }

    constexpr content half_of(const argument& given) {
        const content& whole = captures_[given.index];
        const unsigned bits = half_bits(*rule_.captures[given.index].operand->value_class);
        node_id value = state_.read(whole, 2 * bits);
        if (given.part == high_half)
            value = terms_.apply(operation_id::lshr, value, terms_.number_like(value, bits));
        return state_.hold(terms_.resize(value, bits), {}, *whole.name);
    }

    constexpr content result_content(std::size_t index) {
        const rule_result& result = rule_.results.items[index];
        const content low = content_of(result.value);
        if (!result.value_class->is_pair()) return low;
        const unsigned bits = half_bits(*result.value_class);
        const node_id high = state_.read(content_of(result.high), bits);
        return state_.hold(terms_.join(state_.read(low, bits), high), {}, *low.name);
    }

    constexpr void compare_result(const rule_result& result, node_id expected,
                                  const content& actual) {
        const unsigned bits = terms_.bits(expected);
        const node_id completes = terms_.inverse(source_.trapped);
        const node_id low = state_.read(actual, bits);
        obligations_.require_value(text_of<"result">, completes, expected, low);
        const upper_bits upper = promise_of(*result.value_class, *result.type, bits);
        if (upper == upper_bits::unspecified) return;
        const unsigned whole =
            facts_.whole_bits[facts_.target.catalog.number_of(*result.value_class)];
        obligations_.require_equal(text_of<"upper bits">, completes,
                                   state_.read({low, upper, 0, actual.name}, whole),
                                   state_.read(actual, whole), result.value_class->name);
    }

    formula& terms_;
    obligation_list& obligations_;
    const target_facts& facts_;
    const rule_model& rule_;
    initial_memory memory_;
    machine_state state_;
    behaviour source_;
    behaviour result_;
    named_registers registers_;
    node_id guards_hold_ = yes; ///< The premise, without the source's domain.
    content captures_[max_pattern_nodes]{};
    std::uint32_t captures_read_ = 0;
    bounded_list<content, 2 * max_steps> outputs_{};
    std::uint8_t first_output_[max_steps]{};
};

struct verification_condition {
    formula terms;
    obligation_list obligations{terms};

    constexpr verification_condition(const target_facts& facts, const rule_model& rule) {
        if (facts.waives_check || waives_on(*rule.syntax, tag::wrong_value)) {
            terms.give_up(obstacle::waived);
        } else if (rule.has_hooks) {
            terms.give_up(obstacle::hook);
        } else {
            condition_builder(terms, obligations, facts, rule).write();
        }
    }
    /// Whatever else rewrites code has an overload of `write_condition`.
    template <class Claim>
    constexpr verification_condition(const target_facts& facts, const Claim& claim) {
        write_condition(terms, obligations, facts, claim);
    }
    verification_condition(const verification_condition&) = delete;
    verification_condition& operator=(const verification_condition&) = delete;

    /// Marks the nodes that the marked ones depend on.
    constexpr void mark_operands(bool* marks) const {
        for (std::size_t i = terms.size; i-- > 2;) {
            if (!marks[i]) continue;
            const formula_node& node = terms.nodes[i];
            marks[node.a] = marks[node.b] = marks[node.c] = true;
        }
    }
};

} // namespace ctisel::inline v1::detail::semantics
