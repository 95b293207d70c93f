// A machine as one function may use it, and the places of arguments and results.
#pragma once

#include <cstdint>
#include <ctisel/backend/allocation.hpp>
#include <ctisel/backend/regalloc/machine_digest.hpp>
#include <span>

namespace ctisel::detail::regalloc {

/// `Machine` is a `known_machine` or a `given_machine`.
template <class Machine>
struct machine_view : Machine {
    using unit_set = typename Machine::unit_set;

    machine_view(const Machine& machine, const function_info& function)
        : Machine(machine),
          callees(function.callees != nullptr ? *function.callees : machine.convention),
          reserved(machine.target_reserved | unit_set(function.reserved)),
          must_save(machine.saved - reserved),
          survives_calls(function.callees != nullptr
                             ? saved_by<unit_set>(callees, machine.tables) - reserved
                             : must_save) {
        for (auto& each : this->classes) {
            each.allocatable = each.units - reserved.overlapped_by(each.span);
            allocatable |= each.allocatable;
            for (unit_set rest = each.allocatable; each.span > 1 && !rest.empty();)
                allocatable |= unit_set::of(rest.pop_first(), each.span);
        }
    }

    const convention_tables& callees;
    unit_set reserved;
    unit_set must_save;
    unit_set survives_calls;
    unit_set allocatable; ///< Every unit of every class.
};

struct passing_place {
    register_unit unit = absent; ///< Absent for a place on the stack.
    std::uint8_t register_class = absent;
    /// For a value that has overflowed into another class: that class, and the register for the
    /// high half. If that is needed and absent, the half is at `offset`.
    std::uint8_t carrier = absent;
    register_unit high_unit = absent;
    bool has_high_half = false;
    std::uint32_t offset = 0;
};

/// Deals out the places of a list of arguments or results.
template <class Machine>
class passing_order {
    using unit_set = typename Machine::unit_set;

public:
    passing_order(const machine_view<Machine>& machine,
                  std::span<const register_sequence> sequences, std::uint32_t stack_start = 0,
                  std::span<const argument_overflow> overflows = {})
        : machine_(machine), sequences_(sequences), overflows_(overflows),
          stack_bytes_(stack_start) {}

    passing_place next(std::uint8_t register_class, bool starts_pair = false) {
        passing_place found{take_register(register_class), register_class};
        if (found.unit != absent || (Machine::may_overflow && overflow(found))) return found;
        found.offset =
            take_stack(register_class, starts_pair ? machine_.convention.pair_alignment : 1);
        return found;
    }

    /// Absent if none is left.
    register_unit take_register(std::uint8_t register_class) {
        const auto& wanted = machine_.classes[register_class];
        const unit_set open = wanted.movable - taken_.overlapped_by(wanted.span);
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
    bool overflow(passing_place& found) {
        const auto& wanted = machine_.classes[found.register_class];
        for (const argument_overflow& each : overflows_) {
            if ((machine_.classes[each.register_class].units & wanted.units).empty()) continue;
            found.unit = take_register(each.carrier);
            if (found.unit == absent) break;
            found.carrier = each.carrier;
            found.has_high_half = wanted.bytes > machine_.classes[each.carrier].bytes;
            if (found.has_high_half) found.high_unit = take_register(each.carrier);
            if (found.has_high_half && found.high_unit == absent)
                found.offset = take_stack(each.carrier, 1);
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

} // namespace ctisel::detail::regalloc
