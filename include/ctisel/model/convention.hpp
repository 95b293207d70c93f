// A calling convention and its recipes, lowered from their terms to flat lists.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <ctisel/model/convention_tables.hpp>
#include <ctisel/model/convention_words.hpp>
#include <ctisel/model/expressions.hpp>
#include <ctisel/model/machine_tables.hpp>
#include <ctisel/model/state_use.hpp>
#include <ctisel/model/target.hpp>
#include <type_traits>

namespace ctisel::inline v1::detail {

/// An entry of a table, with the part of another list that its span will refer to.
template <class Entry>
struct with_elements : Entry {
    std::size_t first;
    std::size_t count;
};

/// Stack arguments lie above the frame, and the allocator allows as much for them as for the frame.
inline constexpr std::uint32_t max_stack_offset = 2 * max_frame_bytes - 1;

struct convention_model : declaration_model {
    const term* syntax;
    /// The first recipe that changes a flag where it may not. Unlike `problem`, this leaves the
    /// model valid.
    finding changed_flag;
    text stack_pointer_name;   ///< It is empty if there is no stack pointer.
    std::uint32_t frame_limit; ///< It is zero if none is stated.
    std::uint32_t frame_pointer_distance;
    convention_tables settings; ///< Its spans are empty.
    /// Those for arguments, then those for results, then those that are saved.
    bounded_list<with_elements<register_sequence>, 4 * max_classes> sequences;
    std::size_t first_result;
    std::size_t first_saved;
    bounded_list<register_unit, 2048> units;
    bounded_list<argument_overflow, max_classes> overflows;
    bounded_list<opposite_branches, 1024> opposites;
    bounded_list<with_elements<recipe>, 1024> recipes;
    bounded_list<const term*, 1024> recipe_terms; ///< One for each recipe.
    bounded_list<with_elements<recipe_step>, 2048> steps;
    bounded_list<recipe_operand, 8192> operands; ///< The `id` of a computed one is its expression.
    bounded_list<const term*, 4096> expressions;

    constexpr const finding& first_mistake() const { return problem ? problem : changed_flag; }
};

/// Whether a recipe can compute an operand in this way from its two arguments.
constexpr bool is_recipe_arithmetic(const term& expression) {
    if (expression.kind == word::arg) return expression.value < 2;
    if (expression.kind != word::operation) return expression.kind == word::lit;
    bool is_valid = is_arithmetic(expression) &&
                    row_of(expression.operation->id).has(operation_row::in_recipes);
    for (const term* child : expression.children)
        is_valid = is_valid && is_recipe_arithmetic(*child);
    return is_valid;
}

/// Calls `visit(instruction, emit)` for an `emit` and for those of the forms among its operands.
template <class Visit>
constexpr void for_each_emit(const target_model& target, const term& emit, const Visit& visit) {
    visit(target.own_version_of(*emit.children[0]->instruction), emit);
    for (const term* given : emit.children)
        if (given->kind == word::emit) for_each_emit(target, *given, visit);
}

/// The same for every step of a recipe.
template <class Visit>
constexpr void for_each_emit_of(const target_model& target, const term& recipe_term,
                                const Visit& visit) {
    for_each_attribute(recipe_term, [&](const term& part) {
        if (part.kind == word::emit) for_each_emit(target, part, visit);
    });
}

/// What an `emit` of a recipe reads and writes, other than through the recipe's arguments.
constexpr state_use named_state_of(const target_model& target, const term& emit) {
    state_use all{};
    if ((emit.summary & has_machine_state) == 0) return all;
    for_each_emit(target, emit, [&](const instruction_model& emitted, const term& each) {
        const state_use own = state_use_of(target, emitted);
        all.reads |= own.reads;
        all.sets |= own.writes();
        for (std::size_t i = 1; i < each.children.size; ++i)
            if (const term& given = *each.children.items[i]; given.kind == word::reg)
                (i <= emitted.output_count ? all.sets : all.reads) |=
                    state_set::of(target.registers.units_of(given.name));
    });
    return all;
}

/// What a move's `clobbers` list.
constexpr state_set stated_clobbers(const target_model& target, const term& recipe_term) {
    state_use use{};
    if (is_move(static_cast<recipe_kind>(recipe_term.value)))
        for_each_attribute(recipe_term, word::clobbers,
                           [&](const term& each) { collect_state(target, use, each, use.needs); });
    return use.clobbers;
}

class convention_lowering {
public:
    constexpr convention_lowering(convention_model& model, const target_model& target)
        : model_(model), target_(target) {}

    constexpr void run(const term& convention) {
        using enum convention_word;
        add_sequences(convention, arguments_in, arguments_in);
        model_.first_result = model_.sequences.size;
        add_sequences(convention, results_in, results_in);
        model_.first_saved = model_.sequences.size;
        add_sequences(convention, callee_saved, link_register);
        for_each_attribute(convention, [&](const term& part) {
            if (part.kind == word::convention && !is_dropped(part)) add_part(part);
        });
        for (std::size_t i = 0; i < model_.recipes.size; ++i)
            if (const auto& each = model_.recipes.items[i]; must_keep_flags(each.kind))
                find_losses(*model_.recipe_terms.items[i], each.kind, each.first);
        limit_ranges();
        prefer_short_forms();
        if (target_.registers.is_crowded()) check_fixed_operands();
        require_power_of_two(model_.settings.stack_alignment, text_of<"stack_alignment">);
        require_power_of_two(model_.settings.slot_alignment, text_of<"slot_alignment">);
        require_power_of_two(model_.settings.stack_word, text_of<"stack_word">);
        require_power_of_two(model_.settings.pair_alignment, text_of<"pair_alignment">);
        if (model_.sequences.overflowed || model_.units.overflowed || model_.overflows.overflowed ||
            model_.opposites.overflowed)
            model_.fail(tag::limit_exceeded, text_of<"2048 registers and 1024 opposites">);
        if (model_.recipes.overflowed || model_.steps.overflowed || model_.operands.overflowed ||
            model_.expressions.overflowed)
            model_.fail(tag::limit_exceeded, text_of<"1024 recipes with 2048 steps">);
    }

private:
    /// Whether the target's restriction leaves a word without a use.
    constexpr bool is_dropped(const term& part) const {
        if (!target_.members.restriction.is_given()) return false;
        if (is_for_dropped_frame_pointer(part, target_.members.restriction)) return true;
        if (is_replacement(part)) return target_.has_dropped(*part.children[0]);
        return is_convention_word(part, convention_word::recipe) &&
               is_for_unused_class(part, target_.catalog, target_.members);
    }

    /// Steers the allocator to the registers and the ties that the narrow instructions need.
    constexpr void prefer_short_forms() {
        for (const term* row : target_.members.attributes) {
            if (!is_post_ra_word(*row, post_ra_word::short_form) ||
                row->children[0]->kind != word::instruction ||
                row->children[1]->kind != word::instruction ||
                target_.number_of(*row->children[0]->instruction) == not_found ||
                target_.number_of(*row->children[1]->instruction) == not_found)
                continue;
            const instruction_model& wide = *row->children[0]->instruction;
            for (const operand_model* narrow : row->children[1]->instruction->operands) {
                const std::size_t position = wide.find_operand(narrow->name);
                if (position == not_found || !narrow->is_register()) continue;
                const operand_model& general = *wide.operands[position];
                model_.settings.prefers_in_place |=
                    !narrow->tied_to.empty() && general.tied_to.empty();
                if (general.is_register() && !units_of(*narrow).includes(units_of(general)))
                    model_.settings.preferred |= units_of(*narrow);
            }
        }
    }

    constexpr register_set units_of(const operand_model& operand) const {
        return target_.registers.classes[target_.catalog.number_of(*operand.value_class)].units;
    }

    /// Keeps the recipes to the offsets and sizes for which they are checked.
    constexpr void limit_ranges() {
        const std::uint32_t limit = model_.frame_limit;
        for (std::size_t i = 0; i < model_.recipes.size; ++i) {
            recipe& each = model_.recipes[i];
            std::uint32_t& highest = each.highest;
            if (takes_size(each.kind) && limit != 0 && highest > limit) highest = limit;
            if (!takes_offset(each.kind)) continue;
            if (highest > max_stack_offset) highest = max_stack_offset;
            if (limit != 0 && highest >= limit) highest = limit - 1;
        }
    }

    constexpr void require_power_of_two(std::uint32_t bytes, const text& setting) {
        if (!std::has_single_bit(bytes) && !model_.problem)
            model_.problem = model_.blame(tag::convention_alignment, setting).showing(bytes);
    }

    /// The number that the target gives to a member. If it has none, that is a mistake.
    constexpr std::size_t require(std::size_t number, const term& member) {
        if (number == not_found) model_.fail(tag::not_in_target, member.name);
        return number == not_found ? 0 : number;
    }
    constexpr std::uint8_t class_id(const term& named) {
        return static_cast<std::uint8_t>(require(class_words.contains(named.kind)
                                                     ? target_.catalog.number_of(*named.value_class)
                                                     : not_found,
                                                 named));
    }
    constexpr register_unit unit(const term& named) {
        const auto& registers = target_.registers.registers;
        const register_model& found = registers[require(registers.find(named.name.hash), named)];
        require_allocatable(found);
        return found.unit;
    }
    constexpr void require_allocatable(const register_model& named) {
        if (named.unit >= max_register_units)
            model_.fail(tag::limit_exceeded, text_of<"128 register units that allocators know">,
                        named.name);
    }
    /// An allocator must know each register that an operand is fixed to.
    constexpr void check_fixed_operands() {
        for (const instruction_model* instruction : target_.members.instructions)
            for (const operand_model* each : instruction->operands)
                if (target_.registers.has(each->fixed))
                    require_allocatable(target_.registers.named(each->fixed));
    }
    /// An instruction's opcode, or a form's number.
    constexpr std::uint16_t code(const term& named) {
        const bool is_form = named.kind == word::form;
        const std::size_t number = require(is_form || named.kind == word::instruction
                                               ? target_.number_of(*named.instruction)
                                               : not_found,
                                           named);
        return static_cast<std::uint16_t>(is_form ? number : generic_opcode_count + number);
    }

    constexpr void add_sequences(const term& convention, convention_word one,
                                 convention_word other) {
        for_each_attribute(convention, [&](const term& role) {
            if (!is_convention_word(role, one) && !is_convention_word(role, other)) return;
            model_.sequences.push(
                {{class_id(*role.children[0])}, model_.units.size, role.children.size - 1});
            for (std::size_t i = 1; i < role.children.size; ++i)
                model_.units.push(unit(*role.children[i]));
        });
    }

    /// Where a setting is given twice, the last one counts.
    constexpr void add_part(const term& part) {
        using enum convention_word;
        convention_tables& settings = model_.settings;
        const list<const term*> given = part.children;
        const auto bytes = static_cast<std::uint32_t>(part.value);
        switch (static_cast<convention_word>(part.which)) {
        case stack_pointer:
            settings.stack_pointer = unit(*given[0]);
            model_.stack_pointer_name = given[0]->name;
            break;
        case frame_limit: model_.frame_limit = bytes; break;
        case link_register: settings.link_register = unit(*given[1]); break;
        case stack_alignment: settings.stack_alignment = bytes; break;
        case slot_alignment: settings.slot_alignment = static_cast<std::uint16_t>(bytes); break;
        case stack_word: settings.stack_word = bytes; break;
        case pair_alignment: settings.pair_alignment = bytes; break;
        case return_address_bytes: settings.return_address_bytes = bytes; break;
        case stack_guard_bytes: settings.stack_guard_bytes = bytes; break;
        case prefers_in_place: settings.prefers_in_place = true; break;
        case unnamed_arguments_overflow: settings.unnamed_arguments_overflow = true; break;
        case unnamed_pairs_start_even: settings.unnamed_pairs_start_even = true; break;
        case only_variadic_calls_overflow: settings.only_variadic_calls_overflow = true; break;
        case pairs_start_even: settings.pairs_start_even = true; break;
        case stack_closes_registers: settings.stack_closes_registers = true; break;
        case frame_pointer:
            settings.frame_pointer_class = class_id(*given[0]);
            settings.frame_pointer = unit(*given[1]);
            model_.frame_pointer_distance = bytes;
            break;
        case prefers:
            for (std::size_t i = 1; i < given.size; ++i)
                settings.preferred |= register_set::of(unit(*given[i]));
            break;
        case overflows_into:
            model_.overflows.push({class_id(*given[0]), class_id(*given[1])});
            break;
        case opposites:
            model_.opposites.push({code(*given[0]), code(*given[1]), given[0]->kind == word::form});
            break;
        case convention_word::recipe: add_recipe(part); break;
        default: break;
        }
    }

    /// No offset or size is negative, or anywhere near the upper limit.
    static constexpr std::uint32_t clamped(std::int64_t bound) {
        return static_cast<std::uint32_t>(bound < 0 ? 0
                                                    : (bound > UINT32_MAX ? UINT32_MAX : bound));
    }

    constexpr void add_recipe(const term& syntax) {
        recipe made{static_cast<recipe_kind>(syntax.value)};
        if (is_for_a_class(made.kind)) made.register_class = class_id(*syntax.children[0]);
        if (replaces_instruction(made.kind)) made.replaced = opcode{code(*syntax.children[0])};
        if (const term& range = find_attribute(syntax, word::range); range.kind == word::range) {
            made.lowest = clamped(range.value);
            made.highest = clamped(range.highest);
        }
        const std::size_t first = model_.steps.size;
        for_each_attribute(syntax, [&](const term& step) {
            if (step.kind == word::emit) add_step(step);
            if (is_convention_word(step, convention_word::only_for))
                made.only_class = class_id(*step.children[0]);
        });
        if (takes_list(made.kind) && made.register_class != absent && !model_.problem &&
            target_.registers.classes[made.register_class].units.size() > 32)
            model_.fail(tag::limit_exceeded, text_of<"32 registers in a list">);
        model_.recipes.push({made, first, model_.steps.size - first});
        model_.recipe_terms.push(&syntax);
    }

    /// What a recipe reads before it writes it, it is taken to save and restore. The allocator
    /// guards a move that loses a register or lists a flag, and any other recipe must keep the
    /// flags.
    constexpr void find_losses(const term& syntax, recipe_kind kind, std::size_t next_step) {
        if ((syntax.summary & has_machine_state) == 0) return;
        for_each_attribute(syntax, word::clobbers, [&](const term& each) {
            for (const term* listed : each.children)
                if (listed->kind == word::reg) unit(*listed);
        });
        if (model_.problem || model_.steps.overflowed) return;
        const state_set stated = stated_clobbers(target_, syntax);
        state_set saved =
            state_set::of(target_.registers.reserved | stack_and_link(model_.settings));
        state_set lost_so_far{};
        finding changed_flag{};
        bool loses_register = false;
        for_each_attribute(syntax, word::emit, [&](const term& emit) {
            const state_use use = named_state_of(target_, emit);
            saved |= state_set{use.reads.low, use.reads.high, use.reads.flags & ~use.sets.flags} -
                     lost_so_far;
            const state_set lost = use.sets - (saved - stated);
            lost_so_far |= lost;
            recipe_step& step = model_.steps[next_step++];
            loses_register |= step.loses_registers = is_move(kind) && (lost.low | lost.high) != 0;
            step.loses_flags = is_move(kind) && lost.flags != 0;
            if ((lost.flags & ~stated.flags) != 0 && !changed_flag)
                changed_flag = model_.blame(tag::recipe_flags, emit.children[0]->name)
                                   .with(emit.children[0]->where);
        });
        if (!loses_register && !model_.changed_flag) model_.changed_flag = changed_flag;
    }

    constexpr void add_step(const term& emit) {
        const term& instruction = emit.children.size != 0 ? *emit.children[0] : emit;
        const opcode emitted{code(instruction)};
        first_operand_ = model_.operands.size;
        if (!model_.problem && (instruction.kind != word::instruction || !add_operands(emit)))
            model_.fail(
                model_.blame(tag::recipe_operands, instruction.name).with(instruction.where));
        model_.steps.push({{emitted}, first_operand_, model_.operands.size - first_operand_});
    }

    /// Adds the declared operands, and then those of their forms. False if they do not match.
    constexpr bool add_operands(const term& emit) {
        const instruction_model& emitted = target_.own_version_of(*emit.children[0]->instruction);
        const std::size_t count = emitted.operands.size;
        const std::size_t first = model_.operands.size;
        for (std::size_t i = 0; i < count; ++i) model_.operands.push({});
        bool fits = emit.children.size == count + 1 &&
                    model_.operands.size - first_operand_ <= max_recipe_operands;
        for (std::size_t i = 0; fits && first + i < model_.operands.size && i < count; ++i)
            fits = fill(model_.operands[first + i], *emit.children[i + 1],
                        constraint_of(target_, emitted, i));
        return fits;
    }

    constexpr bool fill(recipe_operand& it, const term& given, const operand_constraint& declared) {
        using source = recipe_operand::source;
        const bool is_register = declared.kind == operand_kind::virtual_register;
        it = {is_register ? operand_kind::physical_register : declared.kind,
              declared.register_class, declared.is_output};
        if (declared.kind == operand_kind::form) {
            if (given.kind != word::emit || given.children.size == 0 ||
                given.children[0]->kind != word::form)
                return false;
            it.id = code(*given.children[0]);
            it.position = static_cast<std::uint16_t>(model_.operands.size - first_operand_);
            return !model_.problem && add_operands(given);
        }
        if (given.kind == word::reg) {
            it.id = unit(given);
            return is_register;
        }
        if (given.kind == word::arg) {
            it.number = given.value == 0 ? source::first_argument : source::second_argument;
            return given.value < 2;
        }
        it.number = source::computed;
        it.id = static_cast<std::uint16_t>(model_.expressions.push(&given));
        return !is_register && is_recipe_arithmetic(given);
    }

    convention_model& model_;
    const target_model& target_;
    std::size_t first_operand_ = 0; ///< Of the step that is being added.
};

/// `convention` is `no_term` if the target has none. This is a template because Clang tries out a
/// plain `constexpr` function as it parses, and would build this large model in every unit.
template <class = void>
constexpr convention_model lower_convention(const term& convention, const target_model& target) {
    convention_model model{};
    model.syntax = &convention;
    model.name = convention.name;
    model.where = convention.where;
    if (convention.kind == word::convention) {
        convention_lowering(model, target).run(convention);
    } else {
        model.problem = target.members.blame(tag::no_convention);
    }
    return model;
}

/// `Convention` is `void` for the target's own.
template <class Target, class Convention = void>
inline constexpr convention_model convention_model_of = lower_convention(
    std::is_void_v<Convention> ? find_convention(term_of<Target>) : term_of<Convention>,
    model_of<Target>);

template <class Target>
inline constexpr bool has_convention = members_of<Target>.has_attribute(word::convention) &&
                                       find_convention(term_of<Target>).kind == word::convention;

} // namespace ctisel::inline v1::detail
