// The fast form's emitter. It partially evaluates the interpreter of `run_program.hpp`: templates
// expand each shape of program into a function of straight-line code.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <ctisel/select/decoded_program.hpp>
#include <ctisel/select/run_program.hpp>
#include <utility>

namespace ctisel::inline v1::detail {

template <class Tables, std::size_t Rule>
inline constexpr decoded_program decoded_program_of = decode_program<Tables>(Rule);

/// The sequence numbers every step but the last, which gives the result.
template <class Emitter, std::size_t Rule,
          class = std::make_index_sequence<
              decoded_program_of<typename Emitter::tables, Rule>.steps.size - 1>>
class expanded_program;

// NOLINTBEGIN(*-member-init): as in `program_run`.
template <class Emitter, std::size_t Rule, std::size_t... Step>
class expanded_program<Emitter, Rule, std::index_sequence<Step...>> {
    using tables = typename Emitter::tables;
    using node = typename Emitter::node;
    using state = typename Emitter::state;
    using nodes_type = matched_nodes<typename Emitter::workspace>;
    static constexpr const decoded_program& program = decoded_program_of<tables, Rule>;

public:
    [[gnu::flatten]] static constexpr std::uint32_t run(Emitter& emitter, node root, state& own,
                                                        [[maybe_unused]] request asked,
                                                        [[maybe_unused]] std::uint64_t members) {
        nodes_type at(emitter.work, root, own);
        enter_all<tables, Rule>(
            at, std::make_index_sequence<tables::pattern_of(Rule).entered_count()>());
        [[maybe_unused]] std::uint32_t locals[program.local_count + 1];
        (run_step<Step>(emitter, at, locals, asked, members), ...);
        constexpr decoded_step last = program.steps.items[sizeof...(Step)];
        if constexpr (last.code == give_step) {
            const std::uint32_t value =
                argument_value<program.arguments.items[last.first_argument]>(at, locals);
            if constexpr (!last.is_form) own.set_register(last.member, value);
            return value;
        } else {
            return 0;
        }
    }

private:
    template <std::size_t Number>
    [[gnu::always_inline]] static constexpr void
    run_step([[maybe_unused]] Emitter& emitter, const nodes_type& at,
             [[maybe_unused]] std::uint32_t* locals, [[maybe_unused]] request asked,
             [[maybe_unused]] std::uint64_t members) {
        constexpr decoded_step step = program.steps.items[Number];
        constexpr decoded_argument first = program.arguments.items[step.first_argument];
        if constexpr (step.code == result_step) {
            at.root_state.set_register(step.member, argument_value<first>(at, locals));
        } else if constexpr (step.code == leaf_form_step) {
            locals[step.first_local] = emitter.make_leaf_form(at, first.edge, first.index, asked);
        } else if constexpr (step.code == extras_step) {
            emitter.emit_extras(at.nodes[0]);
        } else {
            const auto member = static_cast<std::uint16_t>(members >> 16 * step.number);
            emit_member<step>(emitter.out, at, locals, asked, member,
                              std::make_index_sequence<step.argument_count>());
        }
    }

    template <decoded_step Of, std::size_t... Operand>
    [[gnu::always_inline]] static constexpr void
    emit_member(auto& out, [[maybe_unused]] const nodes_type& at, std::uint32_t* locals,
                request asked, std::uint16_t member, std::index_sequence<Operand...> /*operands*/) {
        constexpr std::size_t count = sizeof...(Operand);
        constexpr const decoded_argument* arguments = program.arguments.items + Of.first_argument;
        for (std::size_t local = Of.first_local; local != Of.first_local + Of.output_count; ++local)
            locals[local] = register_for(local, constant<program.result>, asked, out.next_register);
        [[maybe_unused]] operand* made = out.operands();
        if constexpr (Of.is_form)
            made = out.operands_of_form(locals[Of.first_local] = out.add_form(member, count));
        ((made[Operand] =
              make_operand<arguments[Operand], (Operand < Of.output_count)>(out, at, locals)),
         ...);
        if constexpr (!Of.is_form) {
            constexpr std::uint32_t forms =
                ((arguments[Operand].kind == operand_kind::form ? 1U << Operand : 0U) | ... | 0U);
            if constexpr (forms == 0) {
                out.template emit_gathered<count>(opcode{member});
            } else {
                out.emit_gathered(opcode{member}, count, forms);
            }
        }
    }

    template <decoded_argument Argument, bool IsOutput>
    [[gnu::always_inline]] static constexpr operand
    make_operand([[maybe_unused]] const auto& out, [[maybe_unused]] const nodes_type& at,
                 [[maybe_unused]] const std::uint32_t* locals) {
        if constexpr (IsOutput) {
            return output_operand(locals[Argument.index], Argument.register_class);
        } else if constexpr (Argument.kind == operand_kind::virtual_register) {
            return register_operand(argument_value<Argument>(at, locals), Argument.register_class);
        } else if constexpr (Argument.kind == operand_kind::form) {
            return out.form_at(locals[Argument.index]);
        } else if constexpr (Argument.source == source_code::expression) {
            return number_operand(
                Argument.kind,
                expanded_expression<tables, Rule / rules_per_chunk, Argument.index>::evaluate(at));
        } else {
            return number_operand(Argument.kind, at.payload(Argument.index));
        }
    }

    template <decoded_argument Argument>
    [[gnu::always_inline]] static constexpr std::uint32_t
    argument_value([[maybe_unused]] const nodes_type& at,
                   [[maybe_unused]] const std::uint32_t* locals) {
        if constexpr (Argument.source == source_code::local) {
            return locals[Argument.index];
        } else if constexpr (Argument.source == source_code::unit) {
            return static_cast<std::uint32_t>(Argument.index) | physical_bit;
        } else {
            return at.leaf_state(Argument.edge).register_in(Argument.index);
        }
    }
};
// NOLINTEND(*-member-init)

template <class Emitter>
struct program_expander {
    using tables = typename Emitter::tables;
    using function = std::uint32_t (*)(Emitter&, typename Emitter::node, typename Emitter::state&,
                                       request, std::uint64_t);
    static constexpr const auto& groups = groups_of<tables, &code_shape_of_program<tables>>;

    struct entry {
        function run;
        std::uint64_t members;
    };

    template <std::size_t Group>
    static constexpr function function_for() {
        if constexpr (groups.firsts.keys[Group] == 0) {
            return &program_run<Emitter>::interpret;
        } else {
            return &expanded_program<Emitter, groups.firsts.items[Group]>::run;
        }
    }

    template <std::size_t... Group>
    static constexpr auto list(std::index_sequence<Group...> /*groups*/) {
        const function by_group[] = {function_for<Group>()..., nullptr};
        std::array<entry, tables::rule_count> by_rule{};
        for (std::size_t rule = 0; rule != by_rule.size(); ++rule)
            by_rule[rule] = {by_group[groups.group_of[rule]], groups.members_of[rule]};
        return by_rule;
    }
    static constexpr auto list() { return list(std::make_index_sequence<groups.firsts.size>()); }
};

/// By `rule_id`.
template <class Emitter>
inline constexpr std::array<typename program_expander<Emitter>::entry, Emitter::tables::rule_count>
    expanded_programs = program_expander<Emitter>::list();

} // namespace ctisel::inline v1::detail
