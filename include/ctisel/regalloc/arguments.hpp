// Where the calling convention puts arguments and results.
//
// An argument that finds no register of its own class may overflow into one or two registers of
// another class, its carrier, as a float does on RISC-V. No recipe copies between classes, so such
// an argument goes through memory.
#pragma once

#include <cstdint>
#include <ctisel/regalloc/location.hpp>
#include <ctisel/regalloc/machine_view.hpp>
#include <span>

namespace ctisel::inline v1::detail::regalloc {

struct argument_location {
    register_unit unit = absent; ///< This is absent for a place on the stack.
    std::uint8_t register_class = absent;
    /// An overflowed argument has a carrier, and may need a second register for its high half. If
    /// that is needed but `high_unit` is absent, the half is on the stack at `offset`.
    std::uint8_t carrier = absent;
    register_unit high_unit = absent;
    std::uint8_t high_displacement = 0; ///< This is zero if one register holds it all.
    std::uint32_t offset = 0;

    template <class UnitSet>
    UnitSet units() const {
        return UnitSet::of(unit) | UnitSet::of(high_unit != absent ? high_unit : unit);
    }
};

/// Gives each of a list of arguments or results its location, in order.
template <class Machine>
class argument_assigner {
    using unit_set = typename Machine::unit_set;

public:
    argument_assigner(const machine_view<Machine>& machine,
                      std::span<const register_sequence> sequences, std::uint32_t stack_start = 0,
                      std::span<const argument_overflow> overflows = {})
        : machine_(machine), sequences_(sequences), overflows_(overflows),
          stack_bytes_(stack_start) {}

    /// Locates an input or a result of a call, or an input of a return.
    argument_location next(const operand& passed) {
        return next(passed.register_class, passed.value == low_half_of_pair);
    }

    argument_location next(std::uint8_t register_class, bool starts_pair) {
        argument_location found{take_register(register_class), register_class};
        if (found.unit != absent || (Machine::may_overflow && overflow(found))) return found;
        found.offset =
            take_stack(register_class, starts_pair ? machine_.convention.pair_alignment : 1);
        return found;
    }

    /// Returns `absent` if no register is left.
    register_unit take_register(std::uint8_t register_class) {
        const auto& wanted = machine_.classes[register_class];
        const unit_set open = wanted.move_units - taken_.overlapped_by(wanted.span);
        for (const register_sequence& each : sequences_) {
            if ((machine_.classes[each.register_class].units & open).empty()) continue;
            for (const register_unit unit : each.units) {
                if (!open.contains(unit)) continue;
                taken_ |= unit_set::of(unit, wanted.span);
                return unit;
            }
        }
        return absent;
    }

    std::uint32_t stack_bytes() const { return stack_bytes_; }

private:
    bool overflow(argument_location& found) {
        const auto& wanted = machine_.classes[found.register_class];
        for (const argument_overflow& each : overflows_) {
            if ((machine_.classes[each.register_class].units & wanted.units).empty()) continue;
            found.unit = take_register(each.carrier);
            if (found.unit == absent) break;
            found.carrier = each.carrier;
            const std::uint16_t word_bytes = machine_.classes[each.carrier].bytes;
            if (wanted.bytes <= word_bytes) return true;
            found.high_displacement = static_cast<std::uint8_t>(word_bytes);
            found.high_unit = take_register(each.carrier);
            if (found.high_unit == absent) found.offset = take_stack(each.carrier, 1);
            return true;
        }
        return false;
    }

    std::uint32_t take_stack(std::uint8_t register_class, std::uint32_t alignment) {
        const convention_tables& own = machine_.convention;
        const std::uint32_t size = larger(machine_.classes[register_class].bytes, own.stack_word);
        const std::uint32_t offset =
            round_up(stack_bytes_, smaller(larger(size, alignment), own.stack_alignment));
        // Stopping at the limit keeps offsets from wrapping; the frame is refused later.
        stack_bytes_ = smaller(offset + size, max_frame_bytes + 1);
        return offset;
    }

    const machine_view<Machine>& machine_;
    std::span<const register_sequence> sequences_;
    std::span<const argument_overflow> overflows_;
    unit_set taken_;
    std::uint32_t stack_bytes_;
};

/// Loads an overflowed argument from memory into its carrier's registers, by calls of
/// `out.add_edit(to, from, class, displacement within the memory)`.
void send_overflowed(location memory, const argument_location& to, auto& out) {
    const location low = location::of(to.unit);
    if (to.high_displacement != 0) {
        const location high = to.high_unit != absent ? location::of(to.high_unit) : low;
        out.add_edit(high, memory, to.carrier, to.high_displacement);
        if (high == low) out.add_edit({location::outgoing, to.offset}, low, to.carrier);
    }
    out.add_edit(low, memory, to.carrier);
}

/// Stores an overflowed argument from its carrier's registers to memory.
void receive_overflowed(location memory, const argument_location& from, auto& out) {
    const location low = location::of(from.unit);
    out.add_edit(memory, low, from.carrier);
    if (from.high_unit != absent) {
        out.add_edit(memory, location::of(from.high_unit), from.carrier, from.high_displacement);
    } else if (from.high_displacement != 0) {
        // No other register is known to be free, and the argument may be asked for again.
        out.add_edit(low, {location::incoming, from.offset}, from.carrier);
        out.add_edit(memory, low, from.carrier, from.high_displacement);
        out.add_edit(low, memory, from.carrier);
    }
}

} // namespace ctisel::inline v1::detail::regalloc
