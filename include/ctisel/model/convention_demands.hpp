// What the allocators can ask of a convention: the registers, offsets and sizes that each kind of
// recipe may be given. It follows the frame's layout in `regalloc/`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/model/convention.hpp>
#include <ctisel/model/guards.hpp>

namespace ctisel::inline v1::detail {

/// It reads a convention that has no `problem`.
struct convention_demands {
    const target_model& target;
    const convention_model& model;

    constexpr const register_class_traits& traits(std::size_t id) const {
        return target.registers.classes[id];
    }
    constexpr const text& class_name(std::size_t id) const {
        return target.catalog.classes[id]->name;
    }
    constexpr std::uint8_t move_class(std::size_t id) const {
        return move_class_of(traits(id), target.registers.classes, model.recipes);
    }

    /// The name that a class has for a register. It is empty if the class lacks the register.
    constexpr text register_name(std::size_t id, register_unit unit) const {
        for (const term* listed : target.catalog.classes[id]->registers)
            if (target.registers.named(listed->name).unit == unit) return listed->name;
        return {};
    }

    /// The widest class of single units that has this one. Every unit is in such a class.
    constexpr std::size_t widest_class_with(register_unit unit) const {
        std::size_t widest = not_found;
        for (std::size_t id = 0; id < target.catalog.classes.size; ++id)
            if (traits(id).span == 1 && traits(id).units.contains(unit) &&
                (widest == not_found || traits(id).bits > traits(widest).bits))
                widest = id;
        return widest;
    }
    constexpr text register_name(register_unit unit) const {
        return register_name(widest_class_with(unit), unit);
    }

    static constexpr register_set only(register_unit unit) {
        return unit == absent ? register_set{} : register_set::of(unit);
    }

    constexpr register_set allocatable(std::size_t id) const {
        const register_set reserved = target.registers.reserved |
                                      only(model.settings.stack_pointer) |
                                      only(model.settings.link_register);
        return traits(id).units - reserved.overlapped_by(traits(id).span);
    }

    /// The first units of the registers that the sequence at this position lists.
    constexpr register_set listed_in(std::size_t position) const {
        const auto& sequence = model.sequences[position];
        register_set units;
        for (std::size_t i = 0; i < sequence.count; ++i)
            units |= register_set::of(model.units.items[sequence.first + i]);
        return units;
    }

    /// Those of them that a prologue may have to save.
    constexpr register_set saved_from(std::size_t position) const {
        return listed_in(position) & (allocatable(model.sequences[position].register_class) |
                                      only(model.settings.link_register));
    }

    /// The units that a recipe may leave changed: the reserved ones that have no role.
    constexpr register_set scratch() const {
        register_set units = target.registers.reserved - only(model.settings.stack_pointer) -
                             only(model.settings.frame_pointer);
        for (const auto& sequence : model.sequences)
            for (std::size_t i = 0; i < sequence.count; ++i)
                units -= register_set::of(model.units.items[sequence.first + i],
                                          traits(sequence.register_class).span);
        return units;
    }

    /// The first recipe of a kind for a class, or `not_found`.
    constexpr std::size_t find(recipe_kind kind, std::uint8_t id = absent) const {
        for (std::size_t i = 0; i < model.recipes.size; ++i)
            if (model.recipes.items[i].kind == kind && model.recipes.items[i].register_class == id)
                return i;
        return not_found;
    }

    constexpr const instruction_model& instruction_of(opcode code) const {
        return *target.instructions[static_cast<std::size_t>(code) - generic_opcode_count];
    }

    /// The class of the registers that a recipe takes as arguments, or `absent` if it takes none.
    constexpr std::uint8_t argument_class(const recipe& of) const {
        if (takes_list(of.kind)) return absent;
        if (of.kind != recipe_kind::reach_slot) return of.register_class;
        for (const operand_model* operand : instruction_of(of.replaced).operands)
            if (operand->is_register())
                return static_cast<std::uint8_t>(target.catalog.number_of(*operand->value_class));
        return absent;
    }

    /// The registers themselves.
    constexpr register_set arguments_of(const recipe& of) const {
        register_set units = registers_moved_like(of);
        if (of.only_class != absent) units &= traits(of.only_class).units;
        for (const recipe& earlier : model.recipes) {
            if (&earlier == &of) break;
            if (earlier.only_class != absent && earlier.kind == of.kind &&
                earlier.register_class == of.register_class && earlier.serves(of.lowest) &&
                earlier.serves(of.highest))
                units -= traits(earlier.only_class).units;
        }
        return units;
    }

    /// The units that `to_push_list` saves, so that no other recipe has to.
    constexpr register_set pushed_in_lists() const {
        register_set units;
        for (const recipe& each : model.recipes)
            if (each.kind == recipe_kind::push_list) units |= traits(each.register_class).units;
        return units;
    }

    /// By all the recipes of this one's kind and class.
    constexpr register_set registers_moved_like(const recipe& of) const {
        const std::uint8_t id = argument_class(of);
        if (id == absent) return {};
        if (of.kind == recipe_kind::copy || of.kind == recipe_kind::reach_slot)
            return allocatable(id);
        register_set saved;
        for (std::size_t i = model.first_saved; i < model.sequences.size; ++i)
            if (const std::uint8_t listed = model.sequences[i].register_class;
                !(traits(listed).units & traits(id).units).empty() && move_class(listed) == id)
                saved |= saved_from(i) - pushed_in_lists();
        if (!takes_offset(of.kind)) return saved;
        return find(recipe_kind::push, id) == not_found ? allocatable(id) | saved : allocatable(id);
    }

    /// The units that a recipe writes by name or implicitly, and so not through an argument.
    constexpr register_set written_by(std::size_t position) const {
        register_set units;
        for_each_emit_of(target, *model.recipe_terms[position],
                         [&](const instruction_model& emitted, const term& emit) {
                             units |= implicit_writes(emitted);
                             for (std::size_t i = 1; i <= emitted.output_count; ++i)
                                 if (emit.children[i]->kind == word::reg)
                                     units |= target.registers.units_of(emit.children[i]->name);
                         });
        return units;
    }

    constexpr register_set implicit_writes(const instruction_model& instruction) const {
        const state_set writes = state_use_of(target, instruction).writes();
        return {writes.low, writes.high};
    }

    /// Those of them in which something may be live, apart from the stack pointer and what the
    /// allocator guards.
    constexpr register_set overwritten_by(std::size_t position, register_set scratch_units) const {
        const recipe& used = model.recipes[position];
        const state_set guarded = stated_clobbers(target, *model.recipe_terms[position]);
        const register_set units = written_by(position) - scratch_units -
                                   only(model.settings.stack_pointer) -
                                   register_set{guarded.low, guarded.high};
        if (used.kind == recipe_kind::set_frame_pointer)
            return units - only(model.settings.frame_pointer);
        if (used.kind != recipe_kind::reach_slot) return units;
        return units - implicit_writes(instruction_of(used.replaced));
    }

    /// A frame is less than half of what the stack pointer can address, unless a limit is stated.
    constexpr std::uint32_t within_reach(std::uint32_t amount) const {
        const register_unit stack = model.settings.stack_pointer;
        if (model.frame_limit != 0 || stack == absent) return amount;
        const unsigned bits = traits(target.catalog.class_with(model.stack_pointer_name)).bits;
        return bits == 0 || bits > 32 || amount >> (bits - 1) == 0 ? amount
                                                                   : (1U << (bits - 1)) - 1;
    }

    /// A convention must serve sizes up to this, and offsets below it.
    constexpr std::uint32_t largest_frame() const {
        const bool is_limited = model.frame_limit != 0 && model.frame_limit < max_frame_bytes;
        return is_limited ? model.frame_limit : within_reach(max_frame_bytes);
    }

    /// How far the stack pointer is below the top of the frame once the frame record is stored.
    constexpr std::uint32_t frame_record_depth() const {
        const std::uint8_t own = model.settings.frame_pointer_class;
        const std::uint8_t moved = move_class(own) != absent ? move_class(own) : own;
        return model.settings.return_address_bytes +
               frame_record_bytes(model.settings, slot_bytes_of(traits(moved)),
                                  find(recipe_kind::push, moved) != not_found);
    }

    /// The greatest power of two that divides a number and `alignment`, itself a power of two.
    static constexpr std::uint32_t common_alignment(std::uint32_t alignment, std::uint32_t number) {
        return (alignment | number) & (0 - (alignment | number));
    }

    /// What lies between a frame and its caller's aligned stack is a multiple of this. So are the
    /// frame's size, and where its stack arguments start.
    constexpr std::uint32_t frame_alignment() const {
        const convention_tables& settings = model.settings;
        std::uint32_t alignment =
            common_alignment(settings.stack_alignment, settings.return_address_bytes);
        if (settings.frame_pointer != absent)
            alignment = common_alignment(alignment, frame_record_depth());
        for (const recipe& each : model.recipes)
            if (each.kind == recipe_kind::push || each.kind == recipe_kind::push_list)
                alignment = common_alignment(alignment, slot_bytes_of(traits(each.register_class)));
        return alignment;
    }

    constexpr std::int64_t largest_list(const recipe& of) const {
        const std::size_t first = find_list();
        const std::uint8_t id = of.register_class != absent || first == not_found
                                    ? of.register_class
                                    : model.recipes[first].register_class;
        return id == absent ? 1 : signed_of(low_mask(raw(traits(id).units.size())));
    }

    /// The first `to_push_list`, or `not_found`.
    constexpr std::size_t find_list() const {
        for (std::size_t i = 0; i < model.recipes.size; ++i)
            if (model.recipes.items[i].kind == recipe_kind::push_list) return i;
        return not_found;
    }

    /// The offsets, sizes or lists that recipes of this one's kind and class can be asked for.
    constexpr guard_set amounts_for(const recipe& like) const {
        if (takes_list(like.kind))
            return accepting(like.lowest == 0 ? 1 : like.lowest,
                             like.highest < largest_list(like) ? like.highest : largest_list(like));
        if (like.kind == recipe_kind::reach_slot)
            return accepting(0, within_reach(max_frame_bytes));
        if (takes_offset(like.kind))
            return {0,
                    within_reach(max_stack_offset),
                    common_alignment(frame_alignment(), slot_bytes_of(traits(like.register_class))),
                    {}};
        // A guarded stack grows in steps, none of which is larger than the guard.
        const std::uint32_t guard = model.settings.stack_guard_bytes;
        const std::uint32_t multiple = common_alignment(frame_alignment(), guard);
        const bool has_steps =
            like.kind == recipe_kind::grow_stack && guard != 0 && guard < largest_frame();
        return {multiple, has_steps ? guard : largest_frame(), multiple, {}};
    }

    constexpr bool is_lossy(const with_elements<recipe>& of) const {
        for (std::size_t i = of.first; i != of.first + of.count; ++i)
            if (model.steps[i].is_lossy()) return true;
        return false;
    }

    /// Cuts some amounts into the longest runs for which the allocator takes one recipe of the
    /// kind, class and instruction of `like`. Calls `visit(run, position)`, with `not_found` for a
    /// gap. If `own` is given, it passes over any other recipe that is safe only in some places.
    /// It always passes over any other that serves only some registers.
    template <class Visit>
    constexpr void for_each_run(const recipe& like, const guard_set& amounts, const Visit& visit,
                                std::size_t own = not_found) const {
        for (std::int64_t next = amounts.lowest; next <= amounts.highest;) {
            std::int64_t last = amounts.highest;
            std::size_t taken = not_found;
            for (std::size_t i = 0; i < model.recipes.size && taken == not_found; ++i) {
                const auto& each = model.recipes.items[i];
                if (each.kind != like.kind || each.register_class != like.register_class ||
                    each.replaced != like.replaced || each.highest < next ||
                    each.highest < each.lowest)
                    continue;
                if (i != own && (each.only_class != absent || (own != not_found && is_lossy(each))))
                    continue;
                if (each.lowest <= next) taken = i;
                const std::int64_t end = taken == i ? each.highest : each.lowest - 1;
                if (end < last) last = end;
            }
            last -= last % amounts.multiple;
            visit(guard_set{next, last, amounts.multiple, {}}, taken);
            next = last + amounts.multiple;
        }
    }
};

} // namespace ctisel::inline v1::detail
