// The data that the quick allocator's three passes share.
//
// Positions count along the code as it is laid out: one for each block's entry, where its phis take
// effect, one for each instruction, and one for each block's exit.
#pragma once

#include <cstdint>
#include <ctisel/regalloc/function.hpp>

namespace ctisel::inline v1::detail::regalloc::quick {

/// A virtual register. Its live interval runs from its definition to its `end`, which is zero if
/// it is never used. Once a phi's block has been reached, its `hint` is the register that it has
/// there.
struct value : value_base {
    std::uint32_t definition = 0; ///< This is zero until the first pass has met it.
    std::uint32_t last_block = 0; ///< The block of its last use.
    location own_home;            ///< This keeps `home` while an edge lets a copy stand in for it.
    bool crosses_call = false;
    bool is_undefined = false;
};

enum class treatment : std::uint8_t {
    plain,  ///< Classes and one tie restrict its registers, and only the first is a result.
    branch, ///< The same, for a terminator.
    jump,
    unwritten, ///< An argument, or a constant, which is emitted where it is needed.
    irregular, ///< Anything else.
    irregular_branch,
};

/// What the first pass notes about an instruction.
struct step {
    std::uint32_t first_link;
    std::uint16_t inputs; ///< A bit for each virtual input, unless it is irregular.
    treatment kind;
    bool has_slot;
};

/// What a phi takes from one predecessor.
struct phi_input {
    const operand* input;
    std::uint32_t phi;
    std::uint32_t target; ///< The phi's block.
    std::uint32_t next;   ///< From the same predecessor; later, to the same block as well.
};

struct block {
    std::uint32_t label = 0;
    index_range instructions{}; ///< Without the phis.
    std::uint32_t start = 0;
    std::uint32_t phi_count = 0;
    std::uint32_t outgoing = none; ///< The list of what it gives to phis.
    std::uint32_t incoming = none; ///< The list of what its phis take from `incoming_from`.
    std::uint32_t incoming_from = none;
    std::uint32_t edge_count = 0;    ///< Of those that lead here.
    std::uint32_t last_in_loop = 0;  ///< For a loop's header: a block.
    std::uint32_t enclosing = none;  ///< The header of some loop around it.
    std::uint32_t next_call = none;  ///< The first position of one from here on.
    index_range registers{};         ///< What they hold on entry.
    std::uint32_t latest_branch = 0; ///< The position of the last to come here, and its label.
    std::uint32_t latest_label = 0;
    bool is_reached = false;
    bool falls_through = false;

    std::uint32_t position_of(std::uint32_t instruction) const {
        return start + 1 + instruction - instructions.first;
    }
    std::uint32_t exit() const { return position_of(instructions.end); }
};

/// A copy, spill, reload or repeated constant. One from a label to a label starts a stub: a block
/// for the edits on a branch's edge.
struct edit {
    std::uint32_t position; ///< It goes before this.
    location to;
    location from;
    std::uint8_t mover;
    std::uint8_t displacement; ///< Within the side that is memory.
    bool is_in_stub;
};

struct function_data : function_base {
    using function_base::function_base;

    value* values = nullptr;
    block* blocks = nullptr;
    std::uint32_t block_count = 0;
    std::uint32_t* block_of_label = nullptr;
    step* steps = nullptr;
    /// For each operand, in the end, its new `id`. For a virtual input, at first, the next use.
    std::uint32_t* links = nullptr;
    phi_input* phi_inputs = nullptr;
    bounded_list<edit> edits{};
    std::uint32_t slot_bytes = 0; ///< Every spill slot is wide enough for any class.

    std::uint32_t slot_offset(std::uint32_t slot) const {
        return frame.outgoing_bytes + slot * slot_bytes;
    }
};

template <class Machine>
using function = machine_function<Machine, function_data>;

} // namespace ctisel::inline v1::detail::regalloc::quick
