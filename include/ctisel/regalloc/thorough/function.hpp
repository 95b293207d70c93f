// The data that the thorough allocator's passes share, and how they add spill slots and edits.
//
// Blocks are scanned in an order in which only back edges go backwards, and a block's rank is its
// place in that order. Positions count along it: one for each block's entry, where its phis take
// effect, and one for each instruction.
#pragma once

#include <cstdint>
#include <ctisel/regalloc/function.hpp>

namespace ctisel::inline v1::detail::regalloc::thorough {

/// A copy, spill, reload or rematerialised constant to add to the code. One side is a register.
struct edit {
    location to;
    location from;
    /// The value that this edit spills. The edit is dropped if that is `stored_at_definition`.
    std::uint32_t spilled = none;
    std::uint8_t displacement = 0; ///< An offset within the side that is memory.
    std::uint8_t move_class = absent;
};

/// How the scan deals with an instruction.
enum class instruction_kind : std::uint8_t {
    plain,    ///< Only classes restrict its registers, and it has at most one result.
    in_place, ///< It is plain, except that its result is tied to an input.
    constant, ///< It is rematerialised at its uses, and left out where it stands.
    jump,     ///< It does nothing but follow its block's last edge.
    argument,
    register_call, ///< A call or a return that passes all its values in registers.
    constrained,
};

struct instruction {
    const operand* first = nullptr;
    std::uint32_t operand_count = 0;
    std::uint32_t first_operand = 0; ///< Its index in the arrays that describe every operand.
    std::uint32_t source = 0;        ///< Its position in the input.
    std::uint32_t edits_end = 0;     ///< Its edits run from the previous instruction's end to here.
    opcode code{};
    std::uint16_t properties = 0;
    std::uint16_t inputs = 0; ///< A bit for each virtual input, if it is plain or in place.
    instruction_kind kind = instruction_kind::plain;
    bool has_result = false; ///< Its first operand is a virtual register that it writes.

    /// Stands for the jump that a block leaves out.
    static instruction fall_through(std::uint32_t source) {
        return {.source = source,
                .code = opcode::implicit_def,
                .properties = is_terminator | ends_block,
                .kind = instruction_kind::jump};
    }
    bool falls_into_next() const { return kind == instruction_kind::jump && operand_count == 0; }

    bool has(unsigned any_of) const { return (properties & any_of) != 0; }
    operand_span operands() const { return {first, operand_count}; }
};

/// A virtual register.
struct value : value_base {
    std::uint32_t definition = none;
    std::uint32_t last_use = 0;    ///< The latest use that the scan has passed.
    std::uint32_t phi_use = 0;     ///< The position of the last edge that takes it to a phi.
    std::uint32_t liveness = none; ///< Its bit in the live sets, if it lives across an edge.
    std::uint32_t use_rank = none; ///< While uses are being found, the block of the nearest one.
    /// It leads to the blocks that use it, and later to its slot's next user.
    std::uint32_t link = none;
    /// The cost of one store at its definition, less that of the stores where it has been evicted.
    std::int32_t store_balance = 0;
    register_unit preferred = absent; ///< For a phi, where the values that flow into it should go.
    std::uint8_t store_count = 0;
    bool is_defined_by_branch = false; ///< Nothing can be put after its definition.
    bool stored_at_definition = false;
    bool is_remade_with_flags = false; ///< It is a constant whose instruction changes flags.
};

/// An entry in a snapshot of the registers.
struct resident {
    std::uint32_t id = none; ///< This is `none` once the entry has been withdrawn.
    register_unit unit = absent;
    bool is_dirty = false;
};

struct edge {
    std::uint32_t from = 0;
    std::uint32_t to = 0;
    std::uint32_t instruction = 0;
    std::uint32_t next_incoming = none;
    std::uint32_t weight = 0;
    std::uint32_t first_phi_input = 0;
    index_range registers{}; ///< A snapshot of the registers as control leaves.
    index_range edits{};
    std::uint32_t stub_label = none; ///< The label of a new block for its edits, if any.
    bool is_back = false;
    bool has_written_stub = false;
    bool needs_resolving = false; ///< Its ends may disagree about where values are.
    bool is_inverted = false;     ///< Its branch and the jump that follows trade targets.
    bool is_hoisted = false;      ///< Its edits come before its branch.
};

struct block {
    std::uint32_t label = 0;
    index_range instructions{};
    std::uint32_t first_exit = 0; ///< No earlier instruction has an edge.
    index_range edges{};
    std::uint32_t first_incoming = none; ///< Only edges from reachable blocks are listed.
    std::uint32_t incoming_count = 0;
    std::uint32_t phi_count = 0;
    std::uint32_t rank = none; ///< This is `none` if the block is unreachable.
    std::uint32_t start = 0;
    std::uint32_t loop = none;       ///< The header of the innermost loop around it, maybe itself.
    std::uint32_t outer_loop = none; ///< The same, but never itself.
    std::uint32_t loop_end = 0;      ///< For a header: the last position in its loop.
    std::uint32_t frequency = 0;
    index_range registers{}; ///< A snapshot of the registers on entry.
    std::uint32_t first_edit = 0;
    /// The one edge that stands for all those from indirect jumps: see `indirect_jumps.hpp`.
    std::uint32_t landing = none;
    /// If it ends in an indirect jump: a snapshot of the registers there, and the edits before it.
    index_range exit_registers{};
    index_range exit_edits{};
    bool has_call = false;
    bool returns = false;
    bool has_live_in = false;
    bool is_cold = false;

    bool is_reachable() const { return rank != none; }
    bool is_header() const { return loop_end != 0; }
    bool receives_values() const { return has_live_in || phi_count != 0; }
    std::uint32_t end() const { return start + instructions.size(); }
    std::uint32_t position_of(std::uint32_t instruction) const {
        return start + 1 + instruction - instructions.first;
    }
};

/// Stack memory for values that are never live together.
struct spill_slot {
    std::uint32_t start = none;
    std::uint32_t end = 0;
    std::uint32_t first_user = none; ///< Only a slot that others may join lists its users.
    std::uint32_t readers = 0;       ///< With `writer`, the state of a parallel move.
    std::uint32_t writer = none;
    std::uint32_t next = none; ///< Links slots while the frame is laid out.
    std::uint32_t offset = 0;
    std::uint8_t move_class = absent; ///< It is absent for a scratch slot, which fits any class.
    bool is_used = false;
};

/// The place in which indirect jumps pass the input of some phis.
struct channel {
    const instruction* phi = nullptr; ///< The first of them.
    location place;
    std::uint32_t filled_by = none; ///< The latest jump for which edits were made.
};

/// How often the function's entry runs. Frequencies are estimates relative to it.
inline constexpr std::uint32_t entry_frequency = 1U << 10U;

/// The part that is the same on every machine.
struct function : function_base {
    using function_base::function_base;

    array_ref<instruction> instructions;
    std::uint32_t operand_count = 0;
    std::uint32_t max_operands = 0; ///< The most operands of one instruction, or phis of one block.
    /// For each operand: a register's next use after this one, or a label's edge.
    array_ref<std::uint32_t> operand_links;
    array_ref<register_unit> operand_units;

    array_ref<block> blocks; ///< The first is for the prologue; the rest are in layout order.
    array_ref<std::uint32_t> order; ///< The reachable ones, by rank.
    array_ref<edge> edges;
    array_ref<const operand*> phi_inputs; ///< For each edge, one for each phi of its target.
    std::uint32_t position_count = 0;

    array_ref<value> values;
    /// The summed frequency of the calls before each position. Empty if there are none.
    array_ref<std::uint32_t> calls_before;

    bounded_list<spill_slot> slots{};
    bounded_list<edit> edits{};
    bounded_list<resident> snapshots{};
    bounded_list<channel> channels{};
    /// Labels may be sparse, so they are looked up in this hash table of blocks.
    array_ref<std::uint32_t> buckets;

    /// The bucket that holds the label's block, or else 0. Block 0 is the prologue and has no
    /// label.
    std::uint32_t& bucket_of(std::uint32_t label) const {
        const std::uint32_t mixed = label * 0x9e37'79b1U;
        for (std::size_t at = mixed ^ (mixed >> 16U);; ++at) {
            std::uint32_t& bucket = buckets[at & (buckets.size() - 1)];
            if (bucket == 0 || blocks[bucket].label == label) return bucket;
        }
    }

    std::uint32_t slot_offset(std::uint32_t slot) const { return slots[slot].offset; }

    /// When there is no room this gives an existing slot; the overflow ends the allocation later.
    std::uint32_t add_slot(std::uint8_t move_class) {
        return slots.push({.move_class = move_class});
    }
    void assign_slot(value& it, std::uint32_t slot) {
        it.spill_slot = {location::in_slot, slot};
        slots[slot].start = smaller(slots[slot].start, it.definition);
        slots[slot].end = larger(slots[slot].end, it.end);
    }
    void mark_used(location used) {
        if (used.kind() == location::in_slot) slots[used.index()].is_used = true;
    }

    /// The summed frequency of the calls at positions from `first` up to `end`.
    std::uint32_t calls_between(std::uint32_t first, std::uint32_t end) const {
        return calls_before.empty() || end <= first ? 0 : calls_before[end] - calls_before[first];
    }
};

template <class Machine>
struct function_on : machine_function<Machine, function> {
    using unit_set = typename Machine::unit_set;
    using machine_function<Machine, function>::machine_function;

    /// For each instruction, the unreserved registers that are read by name at or after it.
    /// Empty if there are none.
    array_ref<unit_set> pinned;
    unit_set fixed_registers; ///< Instructions other than calls insist on these.
    unit_set channel_registers;

    static bool is_indirect(const instruction& it) {
        return Machine::may_use_addresses && is_indirect_jump(it.properties);
    }
    bool is_indirect(const edge& it) const {
        return is_indirect(this->instructions[it.instruction]);
    }

    /// Most values are never spilled, so a value gets its slot when that is first asked for.
    location spill_slot_of(value& it) {
        if (it.spill_slot.kind() == location::nowhere)
            this->assign_slot(it, this->add_slot(this->class_of(it).move_class));
        return it.spill_slot;
    }

    /// Stores a value from a register, at a place that runs with the given frequency. Once such
    /// stores cost as much as one at the definition would, or merely become many, that one replaces
    /// them all.
    void spill(std::uint32_t id, register_unit unit, std::uint32_t frequency) {
        constexpr unsigned many = 5;
        value& it = this->values[id];
        add_edit({spill_slot_of(it), location::of(unit), id}, it.register_class, it.register_class);
        if (it.stored_at_definition || it.is_defined_by_branch) return;
        it.store_balance -= static_cast<std::int32_t>(frequency);
        it.stored_at_definition = it.store_balance <= 0 || ++it.store_count == many;
    }

    void add_edit(location to, location from, std::uint8_t own, std::uint8_t displacement = 0) {
        add_edit({to, from, none, displacement}, own, own);
    }

    /// Appends an edit in the class `own`, or in `wider` if only that one has the registers.
    void add_edit(edit it, std::uint8_t own, std::uint8_t wider) {
        const auto* moved = &this->machine.classes[own];
        unit_set units;
        if (it.to.is_register()) {
            units |= unit_set::of(it.to.unit());
            this->written |= unit_set::of(it.to.unit(), moved->span);
        }
        if (it.from.is_register()) units |= unit_set::of(it.from.unit());
        const bool is_copy = it.to.is_register() && it.from.is_register();
        if (is_copy && !moved->move_units.includes(units)) moved = &this->machine.classes[wider];
        if (!moved->move_units.includes(units))
            this->lack({recipe_kind::copy, absent, (units - moved->move_units).first()});
        this->mark_used(it.to);
        this->mark_used(it.from);
        it.move_class = moved->move_class;
        this->edits.push(it);
    }
};

} // namespace ctisel::inline v1::detail::regalloc::thorough
