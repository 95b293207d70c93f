// Register information: what the allocators derive from a target's tables and convention before
// they see any function. It is computed at compile time where the target is known, and otherwise at
// the start of each allocation.
#pragma once

#include <array>
#include <cstdint>
#include <ctisel/model/convention_tables.hpp>
#include <ctisel/model/machine.hpp>
#include <ctisel/regalloc/location.hpp>
#include <ctisel/regalloc/lossy_moves.hpp>
#include <ctisel/support/arena.hpp>
#include <span>
#include <type_traits>

namespace ctisel::inline v1::detail::regalloc {

/// What allocation needs to know about an instruction or a form. Each is one bit, so that those of
/// an instruction and its forms can be combined.
enum property : std::uint16_t {
    is_impure = 1U << 0U,      ///< It has an effect, or reads state that can change.
    is_constrained = 1U << 1U, ///< More than classes and one tie restrict its registers.
    passes_values = 1U << 2U,  ///< It is a call or a return.
    clobbers_link = 1U << 3U,
    is_terminator = 1U << 12U, ///< Control may leave the block here.
    ends_block = 1U << 5U,
    only_jumps = 1U << 6U, ///< It ends a block and has no other effect.
    makes_call = 1U << 7U,
    commutes = 1U << 8U,
    is_tail_call = 1U << 4U,  ///< It counts as a return, and not as a call, but passes arguments.
    counts_named = 1U << 11U, ///< It is a variadic call, whose unnamed arguments go elsewhere.
    uses_address = 1U << 10U, ///< It takes a label's address or, if it is a terminator, goes there.
    may_change_pinned = 1U << 14U, ///< It implicitly writes a register that may be reserved.
    // These depend on an instruction's operands as well as on its opcode.
    has_extra_operands = 1U << 9U, ///< It has a second result, or very many operands.
    has_slot = 1U << 13U,
};

constexpr bool is_return(unsigned properties) {
    return (properties & (passes_values | makes_call)) == passes_values;
}

constexpr bool is_indirect_jump(unsigned properties) {
    return (properties & (uses_address | is_terminator)) == (uses_address | is_terminator);
}

template <class FlagSet>
struct opcode_info {
    std::uint16_t properties = 0;
    std::uint8_t operand_count = 0;
    std::uint8_t tied_input = absent; ///< The operand that the first result replaces.
    [[no_unique_address]] FlagSet flags_read = 0;
    [[no_unique_address]] FlagSet flags_written = 0;
};

template <class UnitSet, class Span>
struct class_info {
    UnitSet units;
    UnitSet allocatable;
    UnitSet move_units; ///< The units of `move_class`.
    std::uint16_t bytes = 0;
    /// For a move class, where the search for its copy, spill and reload starts among the recipes.
    std::array<std::uint16_t, 3> first_recipe{};
    std::uint8_t move_class = absent; ///< The class whose recipes copy, spill and reload this one.
    [[no_unique_address]] Span span = 1;

    /// The registers that a value can be brought to. A constant keeps to its instruction's class.
    constexpr UnitSet loadable(bool is_constant) const { return is_constant ? units : move_units; }
};

constexpr register_set always_reserved(const machine_tables& tables,
                                       const convention_tables& convention) {
    return tables.reserved | stack_and_link(convention);
}

template <class UnitSet>
constexpr UnitSet saved_by(const convention_tables& convention, const machine_tables& tables) {
    UnitSet units;
    for (const register_sequence& each : convention.saved) {
        for (const register_unit unit : each.units)
            units |= UnitSet::of(unit, tables.classes[each.register_class].span);
    }
    return units;
}

template <class FlagSet>
constexpr opcode_info<FlagSet> describe_opcode(const instruction_traits& it,
                                               const machine_tables& tables,
                                               const convention_tables& convention) {
    const implicit_operands& implicit = tables.implicit_of(it);
    const std::span<const operand_constraint> declared = tables.operands(it);
    const register_set reserved = always_reserved(tables, convention);
    const bool is_tail = it.is_call && it.is_return;
    const bool has_unnamed = it.is_variadic_call && (convention.unnamed_arguments_overflow ||
                                                     convention.unnamed_pairs_start_even ||
                                                     convention.only_variadic_calls_overflow);
    bool constrained = !reserved.includes(implicit.uses | implicit.defs) || is_tail ||
                       has_unnamed || it.is_indirect_jump;
    bool has_label = false;
    for (const operand_constraint& each : declared) {
        has_label = has_label || each.kind == operand_kind::label;
        // A call's or a return's own registers compete with those of the values that it passes.
        constrained =
            constrained || each.fixed != absent || each.early_clobber ||
            ((it.is_call || it.is_return) &&
             (each.kind == operand_kind::virtual_register || each.kind == operand_kind::form));
    }
    // Without a side effect, an instruction can write the target's own registers only as scratch.
    const register_set changed =
        implicit.defs - (it.has_side_effects ? stack_and_link(convention) : reserved);
    const bool is_barrier = it.is_terminator && !it.falls_through;
    const auto bit = [](bool holds, property which) { return holds ? unsigned{which} : 0U; };
    const unsigned properties =
        bit(it.may_load || it.may_store || it.has_side_effects || it.may_trap || it.is_terminator ||
                it.is_call || it.has_constraints,
            is_impure) |
        bit(constrained, is_constrained) | bit(it.is_call || it.is_return, passes_values) |
        bit(convention.link_register != absent && implicit.defs.contains(convention.link_register),
            clobbers_link) |
        bit(it.is_terminator, is_terminator) | bit(is_barrier, ends_block) |
        bit(is_barrier && !it.has_side_effects, only_jumps) |
        bit(it.is_call, is_tail ? is_tail_call : makes_call) | bit(has_unnamed, counts_named) |
        bit(it.is_indirect_jump || (has_label && !it.is_terminator), uses_address) |
        bit(!it.is_call && !changed.empty(), may_change_pinned) |
        bit(it.is_commutable && it.output_count == 1, commutes);
    return {static_cast<std::uint16_t>(properties), it.operand_count,
            it.output_count != 0 && !declared.empty() ? declared[0].tied_to : absent,
            static_cast<FlagSet>(implicit.flags_read),
            static_cast<FlagSet>(implicit.flags_written)};
}

template <class FlagSet>
constexpr void describe_opcodes(std::span<opcode_info<FlagSet>> infos, bool are_opcodes,
                                const machine_tables& tables, const convention_tables& convention) {
    const std::span<const instruction_traits> traits =
        are_opcodes ? tables.instructions : tables.forms;
    for (std::size_t id = 0; id < infos.size(); ++id)
        infos[id] = describe_opcode<FlagSet>(traits[id], tables, convention);
    // A copy is allocated as an instruction that works in place, and then left out.
    if (are_opcodes && !infos.empty()) infos[static_cast<std::size_t>(opcode::copy)].tied_input = 1;
}

/// Fills in all but what is allocatable. Returns the size of the widest class.
template <class UnitSet, class Span>
constexpr std::uint32_t describe_classes(std::span<class_info<UnitSet, Span>> infos,
                                         const machine_tables& tables,
                                         const convention_tables& convention) {
    std::uint32_t widest = 1;
    for (std::size_t id = 0; id < infos.size(); ++id) {
        const register_class_traits& traits = tables.classes[id];
        class_info<UnitSet, Span>& info = infos[id];
        info.units = UnitSet(traits.units);
        info.span = traits.span;
        info.move_class = move_class_of(traits, tables.classes.data(), convention.recipes);
        const register_class_traits& move_class =
            info.move_class == absent ? traits : tables.classes[info.move_class];
        info.move_units = UnitSet(move_class.units);
        info.bytes = static_cast<std::uint16_t>(slot_bytes_of(move_class));
        widest = larger(widest, info.bytes);
        for (std::size_t at = convention.recipes.size(); at-- > 0;) {
            const recipe& each = convention.recipes[at];
            if (each.kind <= recipe_kind::reload && each.register_class == id)
                info.first_recipe[static_cast<unsigned>(each.kind)] =
                    static_cast<std::uint16_t>(at);
        }
    }
    return widest;
}

/// For each kind, where the search for a recipe starts.
constexpr std::array<std::uint16_t, recipe_kind_count>
first_recipes_of(const convention_tables& convention) {
    std::array<std::uint16_t, recipe_kind_count> first{};
    first.fill(static_cast<std::uint16_t>(convention.recipes.size()));
    for (std::size_t at = convention.recipes.size(); at-- > 0;)
        first[static_cast<unsigned>(convention.recipes[at].kind)] = static_cast<std::uint16_t>(at);
    return first;
}

/// Register information for tables that are known only at run time. It allows for any machine.
struct runtime_machine {
    using unit_set = register_set;
    using flag_set = std::uint32_t;
    using span_type = std::uint8_t;
    static constexpr bool may_overflow = true;
    static constexpr bool may_push = true;
    static constexpr bool may_push_lists = true;
    static constexpr bool may_filter_recipes = true;
    static constexpr bool has_speed_tables = false;
    static constexpr bool may_call = true;
    static constexpr bool may_commute_ties = true;
    static constexpr bool may_constrain = true;
    static constexpr bool may_use_slots = true;
    static constexpr bool may_tail_call = true;
    static constexpr bool may_count_named = true;
    static constexpr bool may_use_addresses = true;
    static constexpr bool may_pin = true;
    static constexpr bool may_change_implicitly = true;
    static constexpr bool may_keep_frame_pointer = true;
    static constexpr bool may_move_halves = true;
    static constexpr bool may_move_lossily = true;

    runtime_machine(const machine_tables& target, const convention_tables& own, arena& memory)
        : tables(target), convention(own),
          opcodes(memory.take<opcode_info<flag_set>>(target.instructions.size())),
          forms(memory.take<opcode_info<flag_set>>(target.forms.size())),
          classes(memory.take<class_info<unit_set, span_type>>(target.classes.size())),
          widest_bytes(describe_classes(classes, target, own)),
          target_reserved(always_reserved(target, own)), saved(saved_by<unit_set>(own, target)) {
        describe_opcodes(opcodes, true, target, own);
        describe_opcodes(forms, false, target, own);
    }

    const machine_tables& tables;
    const convention_tables& convention;
    std::span<opcode_info<flag_set>> opcodes;
    std::span<opcode_info<flag_set>> forms;
    std::span<class_info<unit_set, span_type>> classes;
    std::uint32_t widest_bytes;
    unit_set target_reserved;
    unit_set saved;
    std::array<std::uint16_t, recipe_kind_count> first_recipes = first_recipes_of(convention);
    bool moves_lossily = has_lossy_moves(convention);
};

/// How much generality a machine needs from the allocators.
struct machine_needs {
    unsigned unit_capacity = 32;
    bool joins_registers = false;
    bool uses_slots = false;
    std::uint32_t flags = 0;

    constexpr explicit machine_needs(const machine_tables& tables) {
        register_set units;
        for (const register_class_traits& each : tables.classes) {
            joins_registers = joins_registers || each.span > 1;
            for (const unsigned unit : each.units) units |= units_from(unit, each.span);
        }
        if ((units.low >> 32U) != 0) unit_capacity = 64;
        if (units.high != 0) unit_capacity = max_register_units;
        for (const implicit_operands& each : tables.implicit)
            flags |= each.flags_read | each.flags_written;
        for (const operand_constraint& each : tables.constraints)
            uses_slots = uses_slots || each.kind == operand_kind::frame_slot;
    }
};

constexpr bool moves_any_halves(const machine_tables& tables) {
    for (const instruction_traits& each : tables.instructions)
        if (each.moves_halves) return true;
    return false;
}

constexpr unsigned properties_of(const auto& opcodes) {
    unsigned all = 0;
    for (const auto& each : opcodes) all |= each.properties;
    return all;
}

/// Whether an instruction can have `has_extra_operands`, not counting the values that it passes.
constexpr bool has_many_operands(const machine_tables& tables) {
    unsigned longest_form = 0;
    for (const instruction_traits& form : tables.forms) {
        longest_form = larger(longest_form, form.operand_count);
        for (const operand_constraint& each : tables.operands(form))
            if (each.kind == operand_kind::form || each.is_output) return true;
    }
    for (std::size_t code = generic_opcode_count; code < tables.instructions.size(); ++code) {
        const instruction_traits& it = tables.instructions[code];
        unsigned count = it.operand_count;
        for (const operand_constraint& each : tables.operands(it))
            if (each.kind == operand_kind::form) count += longest_form;
        if (it.output_count > 1 || count > max_recipe_operands ||
            (it.is_variadic && !it.is_call && !it.is_return))
            return true;
    }
    return false;
}

/// Register information that the compiler computes. Its types are as narrow as the machine allows,
/// and the code for features that the machine lacks is dropped.
template <const machine_tables& Tables, const convention_tables& Convention>
class constexpr_machine {
    static constexpr machine_needs needs{Tables};

public:
    using unit_set = bit_set<register_unit, needs.unit_capacity>;
    using flag_set = std::conditional_t<
        needs.flags == 0, always<std::uint32_t{0}>,
        std::conditional_t<(needs.flags > UINT8_MAX), std::uint32_t, std::uint8_t>>;
    using span_type = std::conditional_t<needs.joins_registers, std::uint8_t, always<1U>>;
    static constexpr bool may_overflow = !Convention.overflows.empty();
    static constexpr bool may_push =
        first_recipes_of(Convention)[static_cast<unsigned>(recipe_kind::push)] !=
        Convention.recipes.size();
    static constexpr bool may_push_lists =
        first_recipes_of(Convention)[static_cast<unsigned>(recipe_kind::push_list)] !=
        Convention.recipes.size();
    static constexpr bool may_filter_recipes = [] {
        for (const recipe& each : Convention.recipes)
            if (each.only_class != absent) return true;
        return false;
    }();

private:
    template <std::size_t Count>
    static constexpr auto opcode_infos(bool are_opcodes) {
        std::array<opcode_info<flag_set>, Count> infos{};
        describe_opcodes<flag_set>(infos, are_opcodes, Tables, Convention);
        return infos;
    }
    struct class_infos {
        std::array<class_info<unit_set, span_type>, Tables.classes.size()> all{};
        std::uint32_t widest_bytes = describe_classes<unit_set, span_type>(all, Tables, Convention);
    };
    static constexpr class_infos described = [] { return class_infos{}; }();

public:
    static constexpr const machine_tables& tables = Tables;
    static constexpr const convention_tables& convention = Convention;
    static constexpr auto opcodes = opcode_infos<Tables.instructions.size()>(true);
    static constexpr auto forms = opcode_infos<Tables.forms.size()>(false);
    /// Whether bytes are spent on tables that only save time.
#ifdef __OPTIMIZE_SIZE__
    static constexpr bool has_speed_tables = false;
#else
    static constexpr bool has_speed_tables = true;
#endif
    static constexpr bool may_call = (properties_of(opcodes) & (makes_call | is_tail_call)) != 0;
    static constexpr bool may_tail_call = (properties_of(opcodes) & is_tail_call) != 0;
    static constexpr bool may_count_named = (properties_of(opcodes) & counts_named) != 0;
    static constexpr bool may_use_addresses = (properties_of(opcodes) & uses_address) != 0;
    /// Whether a reserved register can change: by an instruction of the target, or in any way.
    static constexpr bool may_change_implicitly = (properties_of(opcodes) & may_change_pinned) != 0;
    static constexpr bool may_pin = Tables.pins_registers || may_change_implicitly;
    static constexpr bool may_keep_frame_pointer = Convention.frame_pointer != absent;
    /// Whether any instruction has more to it than classes, one tie and the values that it passes.
    static constexpr bool may_constrain =
        ((properties_of(opcodes) | properties_of(forms)) & (is_constrained | clobbers_link)) != 0 ||
        has_many_operands(Tables) || may_pin;
    static constexpr bool may_commute_ties = [] {
        for (const auto& each : opcodes)
            if ((each.properties & commutes) != 0 && each.tied_input != absent) return true;
        return false;
    }();
    static constexpr bool may_use_slots = needs.uses_slots;
    static constexpr bool may_move_halves = needs.joins_registers && moves_any_halves(Tables);
    static constexpr bool may_move_lossily = has_lossy_moves(Convention);
    static constexpr bool moves_lossily = may_move_lossily;
    std::remove_const_t<decltype(described.all)> classes = described.all;
    static constexpr std::uint32_t widest_bytes = described.widest_bytes;
    static constexpr unit_set target_reserved = unit_set(always_reserved(Tables, Convention));
    static constexpr auto first_recipes = first_recipes_of(Convention);
    static constexpr unit_set saved = saved_by<unit_set>(Convention, Tables);
};

} // namespace ctisel::inline v1::detail::regalloc
