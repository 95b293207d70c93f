// The second pass is a linear scan that gives each operand a register. It keeps one invariant: a
// live value is in at most one register, and can otherwise be fetched from its spill slot. When no
// register is free, it evicts the value whose next use is furthest away.
#pragma once

#include <cstdint>
#include <ctisel/regalloc/quick/edges.hpp>
#include <ctisel/regalloc/quick/register_file.hpp>
#include <ctisel/regalloc/tail_call.hpp>
#include <span>
#include <utility>

namespace ctisel::inline v1::detail::regalloc::quick {

template <class Machine, class Code>
class linear_scan {
    using unit_set = typename Machine::unit_set;
    static constexpr bool may_send_overflowed = Machine::may_overflow && Machine::may_call;

public:
    linear_scan(function<Machine>& f, const Code& code)
        : f_(f), code_(code), registers_(f), edges_(f, registers_) {}

    void run() {
        f_.blocks[0].is_reached = true;
        registers_.position = f_.blocks[0].start;
        for (std::uint32_t at = 0; at < f_.blocks[0].instructions.end; ++at) {
            if (code_[at].code != opcode::argument) continue;
            const operand* given = code_[f_.current = at].operands.data();
            receive_argument(given[0].id, given[1]);
        }
        if (!has_blocks<Code>) return scan_block(0);
        for (std::uint32_t id = 0; id < f_.block_count && f_.result; ++id) {
            if (f_.blocks[id].is_reached) scan_block(id);
        }
    }

private:
    unit_set allowed_for(const value& it) const { return f_.class_of(it).allocatable; }
    /// The registers that suit an input, and that its value can be brought to.
    unit_set candidates_for(const operand& input) const {
        const auto& moved = f_.machine.classes[f_.value_class(input)];
        const bool is_constant = is_virtual(input) && f_.values[input.id].is_constant();
        return moved.loadable(is_constant) & f_.machine.classes[input.register_class].allocatable;
    }
    bool dies(const value& it) const { return it.end <= registers_.position; }

    void receive_argument(std::uint32_t id, const operand& which) {
        value& it = f_.values[id];
        const argument_location* from = f_.receive_argument(it, which);
        if (from == nullptr) return;
        if (Machine::may_overflow && from->carrier != absent) {
            if (it.end != 0) receive_overflowed(registers_.spill_slot_of(it), *from, registers_);
            return;
        }
        registers_.add_edit({location::slot_of_value, id}, location::of(from->unit),
                            it.register_class);
        if (it.end != 0 && (allowed_for(it) - registers_.occupied).contains(from->unit))
            registers_.place(id, from->unit);
    }

    void scan_block(std::uint32_t id) {
        const block& it = f_.blocks[id];
        if constexpr (has_blocks<Code>) edges_.enter(id);
        const instruction_note* const notes = f_.notes;
        const std::uint32_t end = it.instructions.end;
        for (std::uint32_t at = it.instructions.first; at != end; ++at) {
            ++registers_.position;
            const instruction_note& note = notes[at];
            if (note.kind == instruction_kind::omitted) continue;
            const auto given = code_[f_.current = at];
            const operand* const operands = given.operands.data();
            links_ = f_.links + note.first_link;
            if (note.kind < instruction_kind::jump) {
                allocate_plain(given.code, operands, note);
                if (has_blocks<Code> && (note.bits & is_terminator) != 0)
                    take_branches({operands, note.operand_count});
            } else if (has_blocks<Code> && note.kind == instruction_kind::jump) {
                return edges_.jump_to(f_.block_of_label[operands[0].id]);
            } else {
                const operand_span all(operands, code_[at].operands.size());
                allocate_constrained(given.code, all);
                if (has_blocks<Code> && (note.bits & is_terminator) != 0) take_branches(all);
            }
        }
        ++registers_.position;
        if (has_blocks<Code> && it.falls_through) edges_.jump_to(id + 1);
    }

    void take_branches(operand_span given) {
        for (std::size_t i = 0; i < given.size(); ++i) {
            if (given[i].kind == operand_kind::label) links_[i] = edges_.branch_to(given[i].id);
        }
    }

    [[gnu::always_inline]] void allocate_plain(opcode code, const operand* given,
                                               const instruction_note& note) {
        unsigned inputs = note.bits & instruction_note::inputs;
        const bool is_tied = note.kind >= instruction_kind::replaces;
        if (is_tied) inputs &= ~(1U << (f_.machine[code].tied_input % 16U));
        read_ = dying_ = {};
        for (; inputs != 0; inputs &= inputs - 1) load(given, lowest_bit(inputs), {});
        if (is_tied) {
            const auto& info = f_.machine[code];
            if (!Machine::may_commute_ties || (info.properties & commutes) == 0 ||
                !try_commuting(given, info.tied_input))
                tie(given, 0, info.tied_input, {});
        }
        registers_.occupied -= dying_;
        if (note.kind == instruction_kind::reads) return;
        const std::uint32_t id = given[0].id;
        const value& result = f_.values[id];
        if (!is_tied)
            links_[0] =
                registers_.take(allowed_for(result), result,
                                f_.machine.convention.prefers_in_place ? dying_ : unit_set{});
        if (result.end != 0) registers_.place(id, static_cast<register_unit>(links_[0]));
    }

    /// Gets a virtual input into a register that is not `blocked`.
    [[gnu::always_inline]] void load(const operand* given, std::size_t index, unit_set blocked) {
        const operand& input = given[index];
        value& it = f_.values[input.id];
        const unit_set allowed = f_.machine.classes[input.register_class].units - blocked;
        if (it.unit == absent || !allowed.contains(it.unit)) fetch(input, blocked);
        const register_unit unit = it.unit;
        it.next_use = larger(it.next_use, std::exchange(links_[index], unit));
        read_ |= unit_set::of(unit);
        dying_ |= unit_set::of(unit).only_if(dies(it));
    }

    void fetch(const operand& input, unit_set blocked) {
        value& it = f_.values[input.id];
        const location from = registers_.find(input);
        if (it.unit != absent) registers_.release(unit_set::of(it.unit));
        const register_unit unit = registers_.take(candidates_for(input) - blocked - read_, it);
        registers_.add_edit(location::of(unit), from, it.register_class);
        registers_.place(input.id, unit);
    }

    /// Lets the result replace the other input, if that dies and the tied one would need a copy.
    bool try_commuting(const operand* given, std::size_t tied) {
        const std::size_t other = 3 - tied;
        if (tied > 2 || !is_virtual(given[tied]) || !is_virtual(given[other])) return false;
        const value& source = f_.values[given[tied].id];
        if (source.unit == absent || dies(source) ||
            !f_.machine.classes[given[other].register_class].units.contains(source.unit) ||
            !(dying_ & allowed_for(f_.values[given[0].id])).contains(links_[other])) {
            return false;
        }
        advance_use(given[tied], tied);
        links_[tied] = source.unit;
        std::swap(links_[1], links_[2]);
        links_[0] = links_[tied];
        return true;
    }

    /// Finds one register for an output and an input, and gets the input there.
    void tie(const operand* given, std::size_t output, std::size_t index, unit_set blocked) {
        const operand& input = given[index];
        const value& result = f_.values[given[output].id];
        const std::uint8_t moved = f_.value_class(input);
        const unit_set allowed = (allowed_for(result) & candidates_for(input)) - blocked;
        const location from = registers_.find(input);
        register_unit unit = absent;
        if (is_virtual(input)) {
            value& it = f_.values[input.id];
            it.next_use = larger(it.next_use, links_[index]);
            if (it.unit != absent && dies(it)) {
                dying_ |= unit_set::of(it.unit);
                if (allowed.contains(it.unit)) unit = it.unit;
            }
        }
        if (unit == absent) unit = registers_.take(allowed - read_, result);
        registers_.add_edit(location::of(unit), from, moved);
        f_.written |= unit_set::of(unit);
        read_ |= unit_set::of(unit);
        links_[output] = links_[index] = unit;
    }

    void define(const operand& output, register_unit unit) {
        if (f_.values[output.id].end != 0) registers_.place(output.id, unit);
    }

    /// Operands that have a choice avoid every fixed or clobbered register of the instruction. That
    /// can waste registers, but it needs no search.
    [[gnu::noinline]] void allocate_constrained(opcode code, operand_span given) {
        if (Machine::may_pin && code == opcode::copy) return write_pinned(given);
        const unsigned properties = f_.machine[code].properties;
        const bool is_tail = Machine::may_tail_call && (properties & is_tail_call) != 0;
        const bool is_call = Machine::may_call && (properties & makes_call) != 0;
        const std::size_t own = f_.machine.own_operand_count(code, given);
        const bool has_own = Machine::may_constrain && f_.machine.has_own_constraints(code, own);
        read_ = dying_ = carriers_ = {};

        argument_assigner assigner = f_.assign_inputs(code, given);
        pass_inputs(given, own, assigner,
                    is_call || is_tail ? location::outgoing : location::incoming);
        if (!((carriers_ | registers_.destinations) & f_.machine.reserved).empty())
            f_.fail(allocation_error::impossible_constraints);
        unit_set overwritten;
        const unit_set blocked =
            has_own ? load_own_inputs(code, given.first(own), overwritten) : unit_set{};
        const unit_set filled = registers_.destinations | carriers_ | read_;
        registers_.resolve_moves(read_);
        if (may_send_overflowed) load_carriers();
        if (is_tail) forward_stack_arguments(f_, code, given, filled, registers_);
        if (is_call) overwritten |= f_.machine.clobbered_by_calls();
        f_.written |= overwritten;
        for (const operand& each : given) {
            if (!is_virtual(each) || each.is_output) continue;
            const value& it = f_.values[each.id];
            overwritten |= unit_set::of(it.unit).only_if(it.unit != absent && dies(it));
        }
        registers_.release(overwritten | dying_ | std::exchange(registers_.clobbered, {}));
        if (has_own) define_outputs(given.first(own), declared_for(code), blocked);
        if (is_call) receive_results(given, own, assigner.stack_bytes());
    }

    void write_pinned(operand_span given) {
        advance_use(given[1], 1);
        registers_.add_move(static_cast<register_unit>(given[0].id), given[1]);
        registers_.resolve_moves({});
        registers_.clobbered = {};
        if (!is_virtual(given[1])) return;
        const value& it = f_.values[given[1].id];
        if (it.unit != absent && dies(it)) registers_.release(unit_set::of(it.unit));
    }

    std::span<const operand_constraint> declared_for(opcode code) const {
        return f_.machine.tables.operands(f_.machine.tables[code]);
    }

    /// Returns the registers that the operands which have a choice must avoid.
    unit_set load_own_inputs(opcode code, operand_span given, unit_set& overwritten) {
        const std::span<const operand_constraint> declared = declared_for(code);
        const implicit_operands& implicit = f_.machine.tables.implicit_of(f_.machine.tables[code]);
        overwritten = unit_set(implicit.defs) - f_.machine.reserved;
        unit_set fixed = carriers_;
        for (std::size_t i = 0; i < declared.size(); ++i) {
            const register_unit unit = fixed_unit(declared, i);
            if (unit == absent) continue;
            fixed |= unit_set::of(unit);
            if (declared[i].is_output) {
                overwritten |= unit_set::of(unit);
            } else {
                registers_.add_move(unit, given[i]);
                advance_use(given[i], i);
            }
            links_[i] = unit;
        }
        fixed |= registers_.destinations;
        if (!(fixed & f_.machine.reserved).empty())
            f_.fail(allocation_error::impossible_constraints);
        if (!(registers_.destinations | f_.machine.reserved).includes(unit_set(implicit.uses)))
            f_.fail(allocation_error::unsupported_code);
        unit_set blocked = fixed | overwritten;
        // The epilogue has restored these by the time that a return reads its operands.
        if (is_return(f_.machine[code].properties)) blocked |= f_.machine.must_save;
        load_free_inputs(given, declared, blocked);
        return blocked;
    }

    static register_unit fixed_unit(std::span<const operand_constraint> declared,
                                    std::size_t index) {
        if (index >= declared.size()) return absent;
        const operand_constraint& own = declared[index];
        return own.fixed == absent && own.tied_to != absent ? declared[own.tied_to].fixed
                                                            : own.fixed;
    }

    void advance_use(const operand& input, std::size_t index) {
        if (!is_virtual(input)) return;
        std::uint32_t& next = f_.values[input.id].next_use;
        next = larger(next, links_[index]);
    }

    void pass_inputs(operand_span given, std::size_t first, argument_assigner<Machine>& assigner,
                     location::kinds area) {
        for (std::size_t i = first; i < given.size(); ++i) {
            const operand& each = given[i];
            if (each.is_output) continue;
            advance_use(each, i);
            const argument_location place = assigner.next(each);
            if (place.unit == absent) {
                registers_.store({area, place.offset}, each.register_class, each);
            } else if (may_send_overflowed && place.carrier != absent) {
                const location staging =
                    registers_.take_slot(registers_.position, registers_.position);
                registers_.store(staging, each.register_class, each);
                overflowed_[place.unit] = {place, staging};
                carriers_ |= place.units<unit_set>();
                overflowed_units_ |= unit_set::of(place.unit);
            } else {
                registers_.add_move(place.unit, each);
            }
        }
        registers_.release(std::exchange(registers_.clobbered, {}));
    }

    void load_carriers() {
        for (const register_unit unit : std::exchange(overflowed_units_, {}))
            send_overflowed(overflowed_[unit].staging, overflowed_[unit].place, registers_);
        registers_.clobbered |= carriers_;
    }

    void load_free_inputs(operand_span given, std::span<const operand_constraint> declared,
                          unit_set blocked) {
        for (std::size_t i = 0; i < given.size(); ++i) {
            const bool is_tied = i < declared.size() && declared[i].tied_to != absent;
            if (is_virtual(given[i]) && !given[i].is_output && !is_tied &&
                fixed_unit(declared, i) == absent)
                load(given.data(), i, blocked);
        }
        for (std::size_t i = 0; i < declared.size() && declared[i].is_output; ++i) {
            if (declared[i].tied_to != absent && fixed_unit(declared, i) == absent)
                tie(given.data(), i, declared[i].tied_to, blocked | read_);
        }
    }

    void define_outputs(operand_span given, std::span<const operand_constraint> declared,
                        unit_set blocked) {
        for (std::size_t i = 0; i < declared.size(); ++i) {
            if (declared[i].is_output && declared[i].tied_to != absent)
                blocked |= unit_set::of(links_[i]);
        }
        for (std::size_t i = 0; i < given.size(); ++i) {
            if (!given[i].is_output) continue;
            const operand_constraint own = i < declared.size() ? declared[i] : operand_constraint{};
            if (own.fixed == absent && own.tied_to == absent) {
                const value& result = f_.values[given[i].id];
                links_[i] = registers_.take(allowed_for(result) - blocked -
                                                (own.early_clobber ? read_ : unit_set{}),
                                            result);
                blocked |= unit_set::of(links_[i]);
            }
            define(given[i], static_cast<register_unit>(links_[i]));
        }
    }

    void receive_results(operand_span given, std::size_t first, std::uint32_t argument_bytes) {
        argument_assigner assigner(f_.machine, f_.machine.callees.results, argument_bytes);
        ++registers_.position;
        for (std::size_t i = first; i < given.size(); ++i) {
            if (!given[i].is_output) continue;
            const argument_location place = assigner.next(given[i]);
            links_[i] = place.unit;
            value& it = f_.values[given[i].id];
            if (place.unit != absent) {
                registers_.release(unit_set::of(place.unit));
                f_.written |= unit_set::of(place.unit);
                if (allowed_for(it).contains(place.unit)) define(given[i], place.unit);
            } else if (it.end != 0) {
                // The result must be copied away before the next call overwrites it.
                it.spill_slot = {location::outgoing, place.offset};
                const location slot = registers_.take_slot(it.definition, it.end);
                registers_.store(slot, it.register_class, given[i]);
                it.spill_slot = slot;
            }
        }
        --registers_.position;
        registers_.release(std::exchange(registers_.clobbered, {}));
        f_.frame.outgoing_bytes = larger(f_.frame.outgoing_bytes, assigner.stack_bytes());
    }

    struct overflowed_argument {
        argument_location place;
        location staging;
    };

    function<Machine>& f_;
    const Code& code_;

    // These describe the current instruction.
    std::uint32_t* links_ = nullptr;
    unit_set read_;
    unit_set dying_;
    unit_set carriers_;
    unit_set overflowed_units_;
    overflowed_argument overflowed_[may_send_overflowed ? unit_set::capacity : 1];

    // These are large, so they come last and leave the short offsets to the rest.
    register_file<Machine> registers_;
    edge_resolver<Machine> edges_;
};

} // namespace ctisel::inline v1::detail::regalloc::quick
