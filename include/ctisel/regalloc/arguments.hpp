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
#include <type_traits>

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
    argument_assigner(const std::type_identity_t<Machine>& machine,
                      std::span<const register_sequence> sequences, std::uint32_t stack_start = 0,
                      std::span<const argument_overflow> overflows = {})
        : machine_(machine), sequences_(sequences), overflows_(overflows),
          stack_bytes_(stack_start) {}

    /// Locates an input or a result of a call, or an input of a return.
    argument_location next(const operand& passed) {
        return next(passed.register_class, passed.value == low_half_of_pair);
    }

    /// Gives each of a function's parameters two locations, of which only a pair uses the second.
    /// Returns false if a class is unknown.
    bool locate_each(std::span<const std::uint8_t> parameters, argument_location* found) {
        for (const std::uint8_t given : parameters) {
            const auto register_class = static_cast<std::uint8_t>(given & ~as_pair);
            if (register_class >= machine_.classes.size()) return false;
            const bool is_pair = given != register_class;
            *found++ = next(register_class, is_pair);
            *found++ = is_pair ? next(register_class, false) : argument_location{};
        }
        return true;
    }

    /// Makes the values after the first `count` the unnamed arguments of a variadic call.
    void name_only(std::int64_t count) {
        named_left_ = count;
        is_variadic_ = true;
    }

    argument_location next(std::uint8_t register_class, bool starts_pair) {
        const bool is_unnamed = Machine::may_count_named && named_left_ <= 0;
        if (!starts_pair && !is_unnamed) named_left_ = named_left_ - 1;
        const convention_tables& own = machine_.convention;
        const bool starts_even =
            own.pairs_start_even || (is_unnamed && own.unnamed_pairs_start_even);

        argument_location found{absent, register_class};
        const bool skips_own_class = (is_unnamed && own.unnamed_arguments_overflow) ||
                                     (own.only_variadic_calls_overflow && is_variadic_);
        if (!skips_own_class || overflow_of(register_class) == nullptr)
            found.unit = take_register(register_class, starts_even && starts_pair);
        if (found.unit != absent ||
            (Machine::may_overflow && (skips_own_class || !own.only_variadic_calls_overflow) &&
             overflow(found, starts_even)))
            return found;
        if (own.stack_closes_registers) close_registers(register_class);
        found.offset = take_stack(register_class, starts_pair ? own.pair_alignment : 1);
        return found;
    }

    /// For a call or a return that has no unnamed arguments.
    register_unit take_register(const operand& passed) {
        return take_register(passed.register_class, machine_.convention.pairs_start_even &&
                                                        passed.value == low_half_of_pair);
    }

    /// Returns `absent` if no register is left.
    register_unit take_register(std::uint8_t register_class, bool is_even = false) {
        const auto& wanted = machine_.classes[register_class];
        const unit_set open = wanted.move_units - taken_.overlapped_by(wanted.span);
        for (const register_sequence& each : sequences_) {
            if ((machine_.classes[each.register_class].units & open).empty()) continue;
            for (const register_unit& unit : each.units) {
                if (!open.contains(unit)) continue;
                taken_ |= unit_set::of(unit, wanted.span);
                if (!may_skip() || !is_even || (&unit - each.units.data()) % 2 == 0) return unit;
            }
        }
        return absent;
    }

    std::uint32_t stack_bytes() const { return stack_bytes_; }

private:
    bool may_skip() const {
        return Machine::may_count_named || machine_.convention.pairs_start_even;
    }

    void close_registers(std::uint8_t register_class) {
        const auto& closed = machine_.classes[register_class];
        for (const register_unit unit : closed.move_units)
            taken_ |= unit_set::of(unit, closed.span);
    }

    const argument_overflow* overflow_of(std::uint8_t register_class) const {
        const unit_set units = machine_.classes[register_class].units;
        for (const argument_overflow& each : overflows_)
            if (!(machine_.classes[each.register_class].units & units).empty()) return &each;
        return nullptr;
    }

    bool overflow(argument_location& found, bool starts_even) {
        const argument_overflow* const way = overflow_of(found.register_class);
        if (way == nullptr) return false;
        const std::uint16_t word_bytes = machine_.classes[way->carrier].bytes;
        const bool needs_two = machine_.classes[found.register_class].bytes > word_bytes;
        found.unit = take_register(way->carrier, starts_even && needs_two);
        if (found.unit == absent) return false;
        found.carrier = way->carrier;
        if (!needs_two) return true;
        found.high_displacement = static_cast<std::uint8_t>(word_bytes);
        found.high_unit = take_register(way->carrier);
        if (found.high_unit == absent) found.offset = take_stack(way->carrier, 1);
        return true;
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

    const Machine& machine_;
    std::span<const register_sequence> sequences_;
    std::span<const argument_overflow> overflows_;
    unit_set taken_;
    std::uint32_t stack_bytes_;
    [[no_unique_address]] std::conditional_t<Machine::may_count_named, bool, always<false>>
        is_variadic_ = false;
    [[no_unique_address]] std::conditional_t<Machine::may_count_named, std::int64_t,
                                             always<std::int64_t{INT64_MAX}>> named_left_ =
        INT64_MAX;
};

template <class Machine, class... Rest>
argument_assigner(const machine_view<Machine>&, Rest...) -> argument_assigner<Machine>;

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
