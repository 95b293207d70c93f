// The data that the quick allocator's passes share.
//
// Positions count along the code as it is laid out: one for each block's entry, where its phis take
// effect, one for each instruction, and one for each block's exit.
#pragma once

#include <cstdint>
#include <ctisel/regalloc/function.hpp>

namespace ctisel::inline v1::detail::regalloc::quick {

/// A virtual register. Its live interval runs from its definition to its `end`, which is zero if it
/// is never used. Once a phi's block is reached, its `hint` is its register on entry.
struct value : value_base {
    value() : last_block(0) {} // NOLINT(*-member-init): the union has one member at a time.

    bool crosses_call = false;
    bool is_undefined = false;
    std::uint32_t definition = 0; ///< This is zero until the first pass has met it.
    union {
        std::uint32_t last_block; ///< Until then, the block of its last use.
        location own_slot; ///< This keeps `spill_slot` while an edge lets a copy stand in for it.
    };
};

/// In the first four, only classes and one tie restrict the registers.
enum class instruction_kind : std::uint8_t {
    reads, ///< It has no result.
    defines,
    replaces, ///< Its result is tied to an input.
    copies,
    jump,
    omitted,     ///< It is an argument, or a constant that is rematerialised at its uses.
    constrained, ///< It is a call or a return, or has further constraints.
};

/// What the first pass notes about an instruction.
struct instruction_note {
    static constexpr unsigned marks = is_terminator | has_slot;
    static constexpr unsigned inputs = (1U << max_recipe_operands) - 1;
    static_assert((marks & inputs) == 0);

    std::uint32_t first_link;
    /// Its properties among the `marks` and, unless it is constrained, a bit for each input that is
    /// virtual or tied.
    std::uint16_t bits;
    std::uint8_t operand_count; ///< Unless it is constrained.
    instruction_kind kind;
};

/// What a phi takes from one predecessor.
struct phi_input {
    const operand* input;
    std::uint32_t phi;
    std::uint32_t target; ///< The phi's block.
    /// The next input from the same predecessor and, later, for the same block.
    std::uint32_t next;
};

/// A value in a register at the start of a block.
struct resident {
    std::uint32_t id;
    register_unit unit;
};

struct block {
    std::uint32_t label = 0;
    index_range instructions{}; ///< This leaves out the phis.
    std::uint32_t start = 0;
    std::uint32_t phi_count = 0;
    std::uint32_t outgoing = none; ///< It starts the list of the inputs that it gives to phis.
    std::uint32_t incoming = none; ///< It starts the list of its phis' inputs from `incoming_from`.
    std::uint32_t incoming_from = none;
    std::uint32_t edge_count = 0;    ///< The number of edges that lead here.
    std::uint32_t last_in_loop = 0;  ///< For a loop's header, the last block of the loop.
    std::uint32_t enclosing = none;  ///< The header of some loop around it.
    std::uint32_t next_call = none;  ///< The position of the first call from this block on.
    index_range registers{};         ///< The list of what the registers hold on entry.
    std::uint32_t latest_branch = 0; ///< The position of the last branch to this block.
    std::uint32_t latest_label = 0;  ///< The label that that branch was given.
    bool is_reached = false;
    bool falls_through = false;

    std::uint32_t position_of(std::uint32_t instruction) const {
        return start + 1 + instruction - instructions.first;
    }
    std::uint32_t exit() const { return position_of(instructions.end); }
};

/// A copy, spill, reload or rematerialised constant to add to the code. An edit from a label to a
/// label starts a stub, which is a new block for the edits on a branch's edge.
struct edit {
    std::uint32_t position; ///< The edit goes before this position.
    location to;
    location from;
    std::uint8_t move_class;
    std::uint8_t displacement; ///< An offset within the side that is memory.
    bool is_in_stub;
};

struct function_data : function_base {
    using function_base::function_base;

    value* values = nullptr;
    block* blocks = nullptr;
    std::uint32_t block_count = 0;
    std::uint32_t* block_of_label = nullptr;
    instruction_note* notes = nullptr;
    /// One entry for each operand. The first pass stores a virtual input's next use here, and the
    /// scan replaces that by the operand's new `id`. Only a constrained instruction uses them all.
    std::uint32_t* links = nullptr;
    phi_input* phi_inputs = nullptr;
    bounded_list<edit> edits{};
    bounded_list<resident> residents{};
    bounded_list<std::uint32_t> slot_ends{}; ///< The last position at which each slot is in use.
    std::uint32_t slot_bytes = 0;            ///< Every spill slot is wide enough for any class.

    std::uint32_t slot_offset(std::uint32_t slot) const {
        return frame.outgoing_bytes + slot * slot_bytes;
    }
};

template <class Machine>
using function = machine_function<Machine, function_data>;

} // namespace ctisel::inline v1::detail::regalloc::quick
