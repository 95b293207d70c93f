// What both allocators know about the function that they are working on.
#pragma once

#include <cstdint>
#include <ctisel/code/code_view.hpp>
#include <ctisel/regalloc/arguments.hpp>
#include <span>

namespace ctisel::inline v1::detail::regalloc {

/// What both allocators record about a virtual register.
struct value_base {
    std::uint32_t end = 0;         ///< It is dead after this position.
    std::uint32_t next_use = none; ///< This advances with the scan. Phis do not count as uses.
    /// A phi that it flows into, and whose register it would like.
    std::uint32_t target_phi = none;
    /// Where it is fetched from while it is in no register. A stack argument has its own place
    /// here, and a constant has the instruction that rematerialises it.
    location spill_slot;
    std::uint8_t register_class = 0;
    register_unit unit = absent; ///< The register that holds it now.
    register_unit hint = absent; ///< The register in which a later instruction will want it.
    bool is_used_with_live_flags = false;

    bool is_constant() const { return spill_slot.kind() == location::constant; }
};

struct saved_register {
    std::uint32_t offset = none; ///< This is `none` if the register is pushed.
    register_unit unit = absent;
    std::uint8_t move_class = absent;
};

/// Allocation fills in the first five members, and `lay_out_frame` the rest.
struct stack_frame {
    std::uint32_t parameter_bytes = 0; ///< The function's own stack arguments take this much.
    std::uint32_t outgoing_bytes = 0;  ///< The stack arguments and results of its calls take this.
    std::uint32_t used_bytes = 0;      ///< This much is taken, from the stack pointer upwards.
    bool makes_calls = false;
    bool clobbers_link = false; ///< Something other than a call overwrites the link register.

    array_ref<std::uint32_t> slot_offsets; ///< These are for the client's slots.
    array_ref<saved_register> saved;
    std::uint32_t grown_bytes = 0; ///< The stack grows by this much after the pushes.
    std::uint32_t incoming_offset = 0;
    /// The same two for the frame record, which comes before all else. It is empty without a frame
    /// pointer.
    array_ref<saved_register> record;
    std::uint32_t record_grown_bytes = 0;
};

/// The part that depends on neither the machine nor the allocator.
struct function_base {
    function_base(const function_info& described, arena& working_memory)
        : info(described), memory(working_memory) {}

    allocation result;
    const function_info& info;
    arena_ref memory;
    std::uint32_t current = 0; ///< The instruction to blame for an error, by its input position.
    /// Each parameter has two locations, of which only a pair uses the second.
    array_ref<argument_location> parameters;
    stack_frame frame;

    /// Keeps the first error. It returns false, so that a pass can return it.
    [[gnu::cold]] bool fail(allocation_error error, std::uint32_t at) {
        if (result) {
            result.error = error;
            result.instruction = at;
        }
        return false;
    }
    [[gnu::cold]] bool fail(allocation_error error) { return fail(error, current); }
    void lack(const recipe_request& wanted) {
        if (!result) return;
        result.error = allocation_error::missing_recipe;
        result.instruction = current;
        result.missing = wanted;
    }
    bool has_memory() { return !memory.exhausted() || fail(allocation_error::out_of_memory); }
};

/// Adds the machine to an allocator's own `Base`, which is a `function_base` with `values`.
template <class Machine, class Base>
struct machine_function : Base {
    using unit_set = typename Machine::unit_set;

    machine_function(const Machine& target, const function_info& described, arena& working_memory)
        : Base(described, working_memory), machine(target, described) {}

    unit_set written; ///< The registers that the code allocated so far writes.
    unit_set listed;  ///< The first units of the registers that the prologue pushes in lists.
    machine_view<Machine> machine;

    /// These registers cost a save and a restore on their first use.
    unit_set unused_callee_saved() const { return machine.must_save - written; }

    const auto& class_of(const value_base& of) const { return machine.classes[of.register_class]; }
    /// An input is copied and spilled in the class of its value, which may not be its own.
    std::uint8_t value_class(const operand& input) const {
        return is_virtual(input) ? this->values[input.id].register_class : input.register_class;
    }
    bool is_valid(const operand& it) const {
        return is_valid_register(it, machine.classes, this->info.register_count,
                                 unit_set::capacity);
    }

    /// Takes memory in the frame and returns its offset. Too large a frame is refused later.
    std::uint32_t reserve(std::uint32_t bytes, std::uint32_t alignment) {
        std::uint32_t& used = this->frame.used_bytes;
        const std::uint32_t offset =
            round_up(used, smaller(alignment, machine.convention.stack_alignment));
        used = smaller(saturating_sum(offset, bytes), 2 * max_frame_bytes);
        return offset;
    }

    bool keeps_frame_pointer() const {
        return Machine::may_keep_frame_pointer && this->info.keeps_frame_pointer;
    }

    /// For a call, a tail call or a return. A return's values that find no register go on the stack
    /// just above the parameters. A tail call follows the function's own convention.
    argument_assigner<Machine> assign_inputs(opcode code, operand_span operands) const {
        const unsigned properties = machine[code].properties;
        if (!Machine::may_call || (properties & (makes_call | is_tail_call)) == 0)
            return {machine, machine.convention.results, this->frame.parameter_bytes};
        const bool is_tail = Machine::may_tail_call && (properties & is_tail_call) != 0;
        const convention_tables& callee = is_tail ? machine.convention : machine.callees;
        argument_assigner assigner(machine, callee.arguments, 0, callee.overflows);
        if (Machine::may_count_named && (properties & counts_named) != 0)
            assigner.name_only(operands[machine[code].operand_count - 1U].value);
        return assigner;
    }

    bool place_parameters() {
        const std::span<const std::uint8_t> classes = this->info.parameters;
        this->parameters =
            this->memory.template take_uninitialised<argument_location>(2 * classes.size());
        if (!this->has_memory()) return false;
        argument_assigner assigner(machine, machine.convention.arguments, 0,
                                   machine.convention.overflows);
        if (!assigner.locate_each(classes, this->parameters.data()))
            return this->fail(allocation_error::malformed_instruction);
        this->frame.parameter_bytes = assigner.stack_bytes();
        return true;
    }

    /// The registers in which an argument arrives. The result is null after an error, and for a
    /// stack argument, which is left where it is.
    const argument_location* receive_argument(value_base& argument, const operand& which) {
        const argument_location& place =
            this->parameters[2 * static_cast<std::size_t>(which.value) + which.id];
        if (place.register_class == absent ||
            (machine.classes[place.register_class].move_units & class_of(argument).units).empty()) {
            this->fail(allocation_error::malformed_instruction);
            return nullptr;
        }
        if (place.unit != absent) return &place;
        argument.spill_slot = {location::incoming, place.offset};
        return nullptr;
    }
};

} // namespace ctisel::inline v1::detail::regalloc
