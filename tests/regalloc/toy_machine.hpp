// A hand-made machine with every kind of constraint, and as few registers as a test likes.
#pragma once

#include <ctisel/regalloc/allocator.hpp>
#include <deque>
#include <vector>

namespace toy {

using namespace ctisel;
using detail::argument_overflow;
using detail::opposite_branches;
using detail::recipe;
using detail::recipe_operand;
using detail::recipe_step;
using code = basic_instruction_list<growing_storage<std::vector>>;

/// `narrow` is the low half of `wide`, `low` the first two of those, `joined` two `wide`s, and
/// `long_real` two `real`s.
enum register_class : std::uint8_t { wide, narrow, low, joined, real, long_real };

// clang-format off
enum instruction : std::uint16_t {
    phi, copy, implicit_def, argument,
    move, spill = move + 6, reload = spill + 6, push = reload + 6, pop, grow, shrink, probe, set_frame,
    jump, branch, branch_unless, count_down, jump_table, indirect_jump, trap, call, tail_call, ret,
    compare, choose, name_register, read_named, store,
    constant, zero, real_constant, slot_address,
    first_ordinary, add = first_ordinary, subtract, sum, narrow_sum, sum_of_three, load, widen,
    shift, divide, early, early_in_place, two_results, destroy, low_only, join, joined_add, split,
    real_add, to_real, from_real, lengthen, shorten, library_call, millicode,
    instruction_count,
};
// clang-format on

struct shape {
    unsigned integers = 8;
    unsigned reals = 4;
    unsigned callee_saved = 3;
    unsigned argument_registers = 3;
    bool has_link_register = false; ///< Then it has no push, and calls leave the stack alone.
    bool is_like_riscv = false; ///< Reals overflow into integers, and registers have preferences.
};

inline constexpr register_unit pinned = 20;
inline constexpr register_unit stack_pointer = 21;
inline constexpr register_unit link = 22;
inline constexpr register_unit first_real = 63; // So that a class straddles two words of a set.
inline constexpr unsigned guard_bytes = 256;

class machine {
public:
    explicit machine(const shape& wanted = {}) : size(wanted) {
        declare_registers();
        declare_instructions();
        declare_convention();
        tables = {traits_,   forms_,   constraints_,
                  implicit_, classes_, register_set::of(stack_pointer)};
    }
    machine(const machine&) = delete;
    machine& operator=(const machine&) = delete;

    shape size;
    machine_tables tables;
    convention_tables convention;

private:
    using constraint = operand_constraint;

    static constraint in(std::uint8_t of, register_unit fixed = absent) {
        return {operand_kind::virtual_register, of, false, false, absent, fixed};
    }
    static constraint out(std::uint8_t of, register_unit fixed = absent) {
        return {operand_kind::virtual_register, of, true, false, absent, fixed};
    }
    static constraint in_place(std::uint8_t of, bool is_early = false) {
        return {operand_kind::virtual_register, of, true, is_early, 1, absent};
    }
    static constraint early_out(std::uint8_t of) {
        return {operand_kind::virtual_register, of, true, true, absent, absent};
    }

    void declare_registers() {
        register_set integers{(std::uint64_t{1} << size.integers) - 1, 0};
        const register_set even{integers.low >> 1U & 0x5555U, 0};
        integers |=
            register_set::of(pinned) | register_set::of(stack_pointer) | register_set::of(link);
        register_set reals;
        for (unsigned i = 0; i < size.reals; ++i) reals |= register_set::of(first_real + i);
        if (!size.has_link_register) integers -= register_set::of(link);
        classes_ = {{integers, 1, 64}, {integers, 1, 32}, {{3, 0}, 1, 32},
                    {even, 2, 128},    {reals, 1, 64},    {register_set::of(first_real), 2, 128}};
    }

    instruction_traits describe(std::vector<constraint> operands,
                                const implicit_operands& implicit) {
        instruction_traits traits;
        traits.has_constraints = !(implicit.uses | implicit.defs).empty();
        if (!operands.empty() && operands[0].tied_to != absent) operands[1].tied_to = 0;
        traits.first_constraint = static_cast<std::uint16_t>(constraints_.size());
        for (const constraint& each : operands) {
            traits.has_constraints =
                traits.has_constraints || each.tied_to != absent || each.fixed != absent;
            if (each.is_output) ++traits.output_count;
            ++traits.operand_count;
            constraints_.push_back(each);
        }
        traits.implicit_index = static_cast<std::uint16_t>(implicit_.size());
        implicit_.push_back(implicit);
        return traits;
    }

    instruction_traits& declare(unsigned id, const std::vector<constraint>& operands,
                                const implicit_operands& implicit = {}) {
        return traits_[id] = describe(operands, implicit);
    }

    void declare_instructions() {
        const constraint number;
        const constraint label{operand_kind::label};
        const constraint address{operand_kind::form};
        const implicit_operands sets_flag{{}, {}, 0, 1};
        const implicit_operands reads_flag{{}, {}, 1, 0};
        forms_ = {describe({in(wide), number}, {})};
        for (std::uint8_t of = 0; of <= long_real; ++of) {
            declare(move + of, {out(of), in(of)});
            declare(spill + of, {in(of), address}).may_store = true;
            declare(reload + of, {out(of), address}).may_load = true;
        }
        declare(push, {in(wide)});
        declare(pop, {out(wide)});
        declare(grow, {number}, sets_flag);
        declare(shrink, {number}, sets_flag);
        declare(probe, {});
        declare(set_frame, {});

        declare(jump, {label});
        declare(branch, {label}, reads_flag).falls_through = true;
        declare(branch_unless, {label}, reads_flag).falls_through = true;
        declare(count_down, {in_place(wide), in(wide), label}).falls_through = true;
        declare(jump_table, {in(wide)}).is_variadic = true;
        declare(indirect_jump, {in(wide)}).is_indirect_jump = true;
        declare(tail_call, {in(wide)}).is_return = true;
        declare(trap, {}).has_side_effects = true;
        declare(ret, {}).is_return = true;
        for (const unsigned id : {jump, branch, branch_unless, count_down, jump_table,
                                  indirect_jump, trap, tail_call, ret})
            traits_[id].is_terminator = true;
        declare(call, {in(wide)}, sets_flag).is_call = true;
        traits_[tail_call].is_call = true;
        for (const unsigned id : {call, tail_call, ret, indirect_jump})
            traits_[id].is_variadic = true;

        declare(compare, {in(wide), in(wide)}, sets_flag);
        declare(choose, {in_place(wide), in(wide), in(wide)}, reads_flag);
        declare(name_register, {in(wide)}, {{}, register_set::of(1)});
        declare(read_named, {out(wide), in(wide)}, {register_set::of(1), {}});
        declare(store, {in(wide), address}).may_store = true;
        declare(constant, {out(wide), number});
        declare(zero, {out(narrow)}, sets_flag);
        declare(real_constant, {out(real), number});
        declare(slot_address, {out(wide), {operand_kind::frame_slot}});
        declare_ordinary_instructions(address, sets_flag);
    }

    void declare_ordinary_instructions(const constraint& address,
                                       const implicit_operands& sets_flag) {
        declare(add, {in_place(wide), in(wide), in(wide)}, sets_flag).is_commutable = true;
        declare(subtract, {in_place(wide), in(wide), in(wide)}, sets_flag);
        declare(sum, {out(wide), in(wide), in(wide)}).is_commutable = true;
        declare(narrow_sum, {out(narrow), in(narrow), in(narrow)});
        declare(sum_of_three, {out(wide), in(wide), in(wide), in(wide)});
        declare(load, {out(wide), address}).may_load = true;
        declare(widen, {in_place(wide), in(narrow)});
        declare(shift, {in_place(wide), in(wide), in(wide, 1)});
        declare(divide, {out(wide, 0), out(wide, 2), in(wide, 0), in(wide, 2), in(wide)});
        declare(early, {early_out(wide), in(wide), in(wide)});
        declare(early_in_place, {in_place(wide, true), in(wide), in(wide)});
        declare(two_results, {out(wide), out(low), in(wide)});
        declare(destroy, {out(wide), in(wide)}, {{}, {0b101, 0}});
        declare(low_only, {in_place(low), in(low), in(low)});
        declare(join, {out(joined), in(wide), in(wide)});
        declare(joined_add, {in_place(joined), in(joined), in(wide)});
        declare(split, {out(wide), in(joined)});
        declare(real_add, {in_place(real), in(real), in(real)}).is_commutable = true;
        declare(to_real, {out(real), in(wide)});
        declare(from_real, {out(wide), in(real)});
        declare(lengthen, {out(long_real), in(wide)});
        declare(shorten, {out(wide), in(long_real)});
        declare(library_call, {out(wide, 0), out(wide, 1), in(wide, 1), in(wide, 2)}, sets_flag)
            .is_call = true;
        declare(millicode, {out(wide, 0), in(wide, 0)},
                {{}, size.has_link_register ? register_set::of(link) : register_set{}});
    }

    register_sequence sequence(std::uint8_t of, unsigned first, unsigned count) {
        std::vector<register_unit>& units = units_.emplace_back();
        for (unsigned i = 0; i < count; ++i) units.push_back(static_cast<register_unit>(first + i));
        return {of, units};
    }

    /// The instruction's operands are the recipe's arguments, and an address is from the stack.
    void add_recipe(recipe_kind kind, std::uint8_t of, unsigned id) {
        using source = recipe_operand::source;
        std::vector<recipe_operand>& operands = operands_.emplace_back();
        const instruction_traits& traits = traits_[id];
        for (unsigned i = 0; i < traits.operand_count; ++i) {
            const constraint& declared = constraints_[traits.first_constraint + i];
            operand given{declared.kind, declared.register_class, declared.is_output};
            if (given.is_register()) given.kind = operand_kind::physical_register;
            if (given.kind != operand_kind::form) {
                operands.push_back({given.kind, given.register_class, given.is_output,
                                    i == 0 ? source::first_argument : source::second_argument});
                continue;
            }
            operands.push_back({operand_kind::form, absent, false, source::shape, 0, 2});
            operands.push_back(
                {operand_kind::physical_register, wide, false, source::shape, stack_pointer});
            operands.push_back({.number = source::second_argument});
        }
        steps_.push_back({.code = static_cast<opcode>(id), .operands = operands});
        recipes_.push_back({.kind = kind, .register_class = of, .steps = {&steps_.back(), 1}});
    }

    void declare_convention() {
        for (const std::uint8_t of : {wide, narrow, joined, real, long_real}) {
            add_recipe(recipe_kind::copy, of, move + of);
            add_recipe(recipe_kind::spill, of, spill + of);
            add_recipe(recipe_kind::reload, of, reload + of);
        }
        add_recipe(recipe_kind::jump, absent, jump);
        add_recipe(recipe_kind::grow_stack, absent, grow);
        add_recipe(recipe_kind::shrink_stack, absent, shrink);
        add_recipe(recipe_kind::probe_stack, absent, probe);
        add_recipe(recipe_kind::set_frame_pointer, absent, set_frame);
        arguments_ = {sequence(wide, 1, size.argument_registers), sequence(real, first_real, 1)};
        results_ = {sequence(wide, 0, 2), sequence(real, first_real, 1)};
        saved_ = {sequence(wide, size.integers - size.callee_saved, size.callee_saved),
                  sequence(real, first_real + 2, size.reals - 2)};
        if (size.has_link_register) {
            saved_.push_back(sequence(wide, link, 1));
        } else {
            add_recipe(recipe_kind::push, wide, push);
            add_recipe(recipe_kind::pop, wide, pop);
        }
        convention = {stack_pointer,
                      size.has_link_register ? link : absent,
                      16,
                      8,
                      size.has_link_register ? 0U : 8U,
                      guard_bytes,
                      arguments_,
                      results_,
                      saved_,
                      recipes_};
        convention.pair_alignment = 16;
        convention.opposites = opposites;
        if (size.integers >= 6 && size.callee_saved != 0) {
            convention.frame_pointer = static_cast<register_unit>(size.integers - 1);
            convention.frame_pointer_class = wide;
        }
        if (!size.is_like_riscv) return;
        convention.overflows = overflows;
        convention.preferred = {0b110'1010, 0};
        convention.prefers_in_place = true;
    }

    static constexpr opposite_branches opposites[] = {{branch, branch_unless}};
    static constexpr argument_overflow overflows[] = {{real, wide}};

    std::vector<instruction_traits> traits_ = std::vector<instruction_traits>(instruction_count);
    std::vector<instruction_traits> forms_;
    std::vector<constraint> constraints_;
    std::vector<implicit_operands> implicit_ = {{}};
    std::vector<register_class_traits> classes_;
    std::deque<std::vector<register_unit>> units_;
    std::deque<std::vector<recipe_operand>> operands_;
    std::deque<recipe_step> steps_;
    std::vector<recipe> recipes_;
    std::vector<register_sequence> arguments_;
    std::vector<register_sequence> results_;
    std::vector<register_sequence> saved_;
};

} // namespace toy
