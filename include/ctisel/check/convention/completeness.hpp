// Checks that a convention has every recipe that an allocator can ask for. Any value may be copied
// and spilled at any offset, any callee-saved register may be saved, any edge may need a jump, and
// any function may have a frame of any size up to the limit.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/check/convention/live_classes.hpp>
#include <ctisel/check/encoding/sample.hpp>
#include <ctisel/model/convention_demands.hpp>
#include <ctisel/model/findings.hpp>
#include <initializer_list>

namespace ctisel::inline v1::detail::conventions {

class completeness_check {
public:
    constexpr completeness_check(reporter& out, const convention_demands& demands)
        : out_(out), demands_(demands), target_(demands.target), model_(demands.model) {}

    constexpr void run(const encodings::class_numbers& numbers) {
        for (std::size_t id = 0; id < target_.catalog.classes.size; ++id) check_values_of(id);
        for (std::size_t i = model_.first_saved; i < model_.sequences.size; ++i) check_saves(i);
        for (const argument_overflow& each : model_.overflows)
            report(lack_of_spills(each.carrier, demands_.allocatable(each.carrier)));
        if (demands_.find(recipe_kind::jump) == not_found && has_branches())
            report(lack_of(recipe_kind::jump));
        check_lists();
        check_frames();
        check_frame_pointer();
        for (const instruction_model* each : target_.members.instructions)
            for (std::size_t i = each->output_count; i < each->operands.size; ++i)
                if (each->operands.items[i]->kind == word::slot) check_reach(*each, numbers);
    }

private:
    /// Many classes borrow the recipes of one, and would repeat what those lack.
    constexpr void report(const finding& mistake) {
        for (const finding& known : out_.found)
            if (known.tag == mistake.tag && known.details[0] == mistake.details[0] &&
                known.details[1] == mistake.details[1])
                return;
        if (mistake) out_.report(*model_.syntax, mistake);
    }

    constexpr finding lack_of(recipe_kind kind) const {
        return model_.blame(tag::missing_recipe, make_text(describe(kind)));
    }

    /// Of the registers that need the recipe, it names one that no other of that kind mentions.
    constexpr finding lack_of(recipe_kind kind, std::size_t id, register_set needing) const {
        for (const recipe& each : model_.recipes)
            if (each.kind == kind)
                needing = needing.avoiding(demands_.traits(each.register_class).units);
        return model_.blame(tag::missing_recipe, make_text(describe(kind)), demands_.class_name(id),
                            demands_.register_name(id, needing.first()));
    }

    /// The least amount up to `highest` that no recipe like this one serves, or -1.
    constexpr std::int64_t first_gap(const recipe& like, std::int64_t highest) const {
        guard_set amounts = demands_.amounts_for(like);
        if (highest < amounts.highest) amounts.highest = highest;
        std::int64_t gap = -1;
        demands_.for_each_run(like, amounts, [&](const guard_set& run, std::size_t taken) {
            if (taken == not_found && gap < 0) gap = run.lowest;
        });
        return gap;
    }

    constexpr finding as_gap(finding lack, std::int64_t amount) const {
        lack.tag = tag::recipe_range;
        return lack.showing(amount, demands_.largest_frame());
    }

    /// The first of a copy, a spill and a reload that some registers of a class lack.
    constexpr finding lack_of_spills(std::size_t id, register_set registers) {
        if (registers.empty()) return {};
        const std::uint8_t moved = demands_.move_class(id);
        if (moved == absent) return lack_of(recipe_kind::copy, id, registers);
        if (can_spill_[moved]) return {};
        for (const recipe_kind kind : {recipe_kind::spill, recipe_kind::reload}) {
            if (demands_.find(kind, moved) == not_found) return lack_of(kind, moved, registers);
            const std::int64_t gap = first_gap({kind, moved}, demands_.largest_frame() - 1);
            if (gap >= 0) return as_gap(lack_of(kind, moved, registers), gap);
        }
        can_spill_[moved] = true;
        return {};
    }

    constexpr void check_values_of(std::size_t id) {
        const finding lack = lack_of_spills(id, demands_.allocatable(id));
        if (lack && can_hold_value(target_, id)) report(lack);
    }

    constexpr void check_saves(std::size_t position) {
        const std::uint8_t id = model_.sequences[position].register_class;
        const register_set saved = (demands_.saved_from(position) & demands_.traits(id).units) -
                                   demands_.pushed_in_lists();
        if (saved.empty() || target_.members.unused_classes.contains(id)) return;
        check_saving(id, saved);
    }

    constexpr void check_lists() {
        for (const recipe& each : model_.recipes) {
            if (each.kind != recipe_kind::push_list) continue;
            const register_class_traits& listed = demands_.traits(each.register_class);
            if (demands_.find(recipe_kind::pop_list, each.register_class) == not_found)
                report(lack_of(recipe_kind::pop_list, each.register_class, listed.units));
            register_set saved;
            for (std::size_t i = model_.first_saved; i < model_.sequences.size; ++i)
                saved |= demands_.saved_from(i) & listed.units;
            check_saved_width(listed, saved);
        }
    }

    constexpr void check_saving(std::uint8_t id, register_set saved) {
        const std::uint8_t moved = demands_.move_class(id);
        if (moved == absent || demands_.find(recipe_kind::push, moved) == not_found) {
            report(lack_of_spills(id, saved));
        } else if (demands_.find(recipe_kind::pop, moved) == not_found) {
            report(lack_of(recipe_kind::pop, moved, saved));
        }
        if (moved != absent) check_saved_width(demands_.traits(moved), saved);
    }

    /// A caller keeps a value of any class in a callee-saved register, so all of it must be saved.
    constexpr void check_saved_width(const register_class_traits& saved_as, register_set saved) {
        for (std::size_t id = 0; id < target_.catalog.classes.size; ++id) {
            const register_class_traits& wider = demands_.traits(id);
            if (wider.span != saved_as.span || wider.bits <= saved_as.bits) continue;
            const register_set cut = saved & demands_.allocatable(id);
            if (!cut.empty() && can_hold_value(target_, id))
                report(model_.blame(tag::missing_recipe, text_of<"callee_saved">,
                                    demands_.class_name(id),
                                    demands_.register_name(id, cut.first())));
        }
    }

    constexpr bool has_branches() const {
        for (const instruction_model* each : target_.members.instructions)
            for (const operand_model* operand : each->operands)
                if (operand->kind == word::label) return true;
        return target_.catalog.number_of(operation_id::jump_table) != not_found;
    }

    constexpr void check_frames() {
        if (model_.settings.stack_pointer == absent)
            report(model_.blame(tag::missing_recipe, text_of<"stack_pointer">));
        for (const recipe_kind kind : {recipe_kind::grow_stack, recipe_kind::shrink_stack}) {
            if (demands_.find(kind) == not_found) {
                report(lack_of(kind));
            } else if (const std::int64_t gap = first_gap({kind}, demands_.largest_frame());
                       gap >= 0) {
                report(as_gap(lack_of(kind), gap));
            }
        }
        if (model_.settings.stack_guard_bytes != 0 &&
            demands_.find(recipe_kind::probe_stack) == not_found)
            report(lack_of(recipe_kind::probe_stack));
    }

    constexpr void check_frame_pointer() {
        const register_unit unit = model_.settings.frame_pointer;
        const bool has_recipe = demands_.find(recipe_kind::set_frame_pointer) != not_found;
        if (unit == absent) {
            if (has_recipe) report(model_.blame(tag::missing_recipe, text_of<"frame_pointer">));
            return;
        }
        if (!has_recipe) report(lack_of(recipe_kind::set_frame_pointer));
        const std::uint8_t id = model_.settings.frame_pointer_class;
        if (demands_.traits(id).units.contains(unit)) check_saving(id, register_set::of(unit));
    }

    constexpr bool can_encode(const instruction_model& instruction,
                              const encodings::class_numbers& numbers, std::int64_t offset) const {
        encodings::sample bytes{.slot_offset = offset};
        encodings::sampler(numbers, instruction, bytes).write(*instruction.encoding);
        return bytes.is_valid;
    }

    /// A slot has no guards, so only an encoding shows how far it reaches. This tries the highest
    /// aligned offset of each run that no recipe serves.
    constexpr void check_reach(const instruction_model& instruction,
                               const encodings::class_numbers& numbers) {
        if (instruction.encoding->kind != word::encoding || !can_encode(instruction, numbers, 0))
            return;
        recipe like{recipe_kind::reach_slot};
        like.replaced = static_cast<opcode>(generic_opcode_count + target_.number_of(instruction));
        const guard_set offsets{
            0, demands_.largest_frame() - 1, model_.settings.stack_alignment, {}};
        demands_.for_each_run(like, offsets, [&](const guard_set& run, std::size_t taken) {
            if (taken == not_found && !can_encode(instruction, numbers, run.highest))
                report(as_gap(
                    model_.blame(tag::recipe_range, text_of<"to_reach_slot">, instruction.name),
                    run.highest));
        });
    }

    reporter& out_;
    const convention_demands& demands_;
    const target_model& target_;
    const convention_model& model_;
    bool can_spill_[max_classes]{}; ///< The move classes that are known to lack nothing.
};

} // namespace ctisel::inline v1::detail::conventions
