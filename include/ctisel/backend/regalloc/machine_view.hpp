// The target's tables and its convention, digested for one function.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <ctisel/backend/allocation.hpp>
#include <ctisel/backend/arena.hpp>
#include <ctisel/backend/convention_tables.hpp>
#include <ctisel/model/machine.hpp>
#include <span>

namespace ctisel::detail::regalloc {

inline constexpr std::uint32_t none = 0xffff'ffff;

constexpr std::uint32_t smaller(std::uint32_t a, std::uint32_t b) { return a < b ? a : b; }
constexpr std::uint32_t larger(std::uint32_t a, std::uint32_t b) { return a < b ? b : a; }
constexpr std::uint32_t saturating_sum(std::uint32_t a, std::uint32_t b) {
    return a + smaller(b, none - a);
}
/// `alignment` is a power of two.
constexpr std::uint32_t round_up(std::uint32_t size, std::uint32_t alignment) {
    return (size + alignment - 1) & (0 - alignment);
}

/// The units of the register that starts at `unit`.
constexpr register_set cover(unsigned unit, unsigned span) {
    register_set units = register_set::of(unit);
    for (unsigned next = 1; next < span; ++next) units |= register_set::of(unit + next);
    return units;
}

/// Where a register of `span` units would have to start to overlap `units`.
constexpr register_set overlapping(register_set units, unsigned span) {
    for (; span > 1; --span) units |= {(units.low >> 1U) | (units.high << 63U), units.high >> 1U};
    return units;
}

/// Removes the lowest unit of a set that is not empty.
constexpr register_unit pop_first(register_set& units) {
    const register_unit first = units.first();
    std::uint64_t& word = units.low != 0 ? units.low : units.high;
    word &= word - 1;
    return first;
}

/// The wanted ones among `units`, or all of them if none is wanted.
constexpr register_set preferring(register_set units, register_set wanted) {
    return (units & wanted).empty() ? units : units & wanted;
}

struct class_view {
    register_set units;
    register_set allocatable;
    register_set movable; ///< The units of `mover`.
    std::uint32_t bytes = 0;
    /// For a mover: where the search for its copy, spill and reload starts among the recipes.
    std::array<std::uint16_t, 3> first_recipe{};
    std::uint8_t span = 1;
    std::uint8_t mover = absent; ///< The class whose recipes copy, spill and reload this one.
};

struct machine_view {
    machine_view(const machine_tables& target, const convention_tables& own,
                 const function_info& function, arena& memory)
        : tables(target), convention(own),
          callees(function.callees != nullptr ? *function.callees : own),
          reserved(target.reserved | function.reserved),
          classes(memory.take<class_view>(target.classes.size())) {
        if (own.stack_pointer != absent) reserved |= register_set::of(own.stack_pointer);
        if (own.link_register != absent) reserved |= register_set::of(own.link_register);
        must_save = saved_by(own) - reserved;
        survives_calls = saved_by(callees) - reserved;
        if (classes.empty()) return;
        for (std::size_t id = own.recipes.size(); id-- > 0;) {
            const recipe& each = own.recipes[id];
            if (each.kind <= recipe_kind::reload)
                classes[each.register_class].first_recipe[static_cast<unsigned>(each.kind)] =
                    static_cast<std::uint16_t>(id);
            if (each.kind == recipe_kind::copy) offer_mover(each.register_class);
        }
        for (std::size_t id = 0; id < classes.size(); ++id) describe_class(id);
    }

    const machine_tables& tables;
    const convention_tables& convention;
    const convention_tables& callees;
    register_set reserved;
    register_set must_save;
    register_set survives_calls;
    register_set allocatable; ///< Every unit of every class.
    std::span<class_view> classes;
    std::uint32_t widest_bytes = 1;
    bool has_joined_registers = false;

private:
    register_set saved_by(const convention_tables& by) const {
        register_set units;
        for (const register_sequence& each : by.saved) {
            for (const register_unit unit : each.units)
                units |= cover(unit, tables.classes[each.register_class].span);
        }
        return units;
    }

    void describe_class(std::size_t id) {
        const register_class_traits& traits = tables.classes[id];
        class_view& view = classes[id];
        view.units = traits.units;
        view.span = traits.span;
        has_joined_registers |= traits.span > 1;
        view.allocatable = traits.units - overlapping(reserved, traits.span);

        const register_class_traits& mover =
            view.mover == absent ? traits : tables.classes[view.mover];
        view.movable = mover.units;
        view.bytes = std::bit_ceil((mover.bits + 7U) / 8U);
        widest_bytes = larger(widest_bytes, view.bytes);
        allocatable |= view.allocatable;
        for (register_set rest = view.allocatable; view.span > 1 && !rest.empty();)
            allocatable |= cover(pop_first(rest), view.span);
    }

    /// Each class keeps the narrowest mover that suits it.
    void offer_mover(std::uint8_t mover) {
        const register_class_traits& offered = tables.classes[mover];
        for (std::size_t id = 0; id < classes.size(); ++id) {
            const register_class_traits& wanted = tables.classes[id];
            std::uint8_t& best = classes[id].mover;
            if (offered.bits >= wanted.bits && offered.span == wanted.span &&
                offered.units.includes(wanted.units) &&
                (best == absent || offered.bits <= tables.classes[best].bits)) {
                best = mover;
            }
        }
    }
};

/// Deals out the places of a list of arguments or results.
class passing_order {
public:
    struct place {
        register_unit unit = absent; ///< Absent for a place on the stack.
        std::uint8_t register_class = absent;
        /// For a value that has overflowed into another class: that class, and the register for
        /// the high half. If that is needed and absent, the half is at `offset`.
        std::uint8_t carrier = absent;
        register_unit high_unit = absent;
        bool has_high_half = false;
        std::uint32_t offset = 0;
    };

    passing_order(const machine_view& machine, std::span<const register_sequence> sequences,
                  std::uint32_t stack_start, std::span<const argument_overflow> overflows = {})
        : machine_(machine), sequences_(sequences), overflows_(overflows),
          stack_bytes_(stack_start) {}

    place next(std::uint8_t register_class, bool starts_pair = false) {
        place found{take_register(register_class), register_class};
        if (found.unit != absent) return found;
        const class_view& wanted = machine_.classes[register_class];
        for (const argument_overflow& each : overflows_) {
            if ((machine_.classes[each.register_class].units & wanted.units).empty()) continue;
            found.unit = take_register(each.carrier);
            if (found.unit == absent) break;
            found.carrier = each.carrier;
            found.has_high_half = wanted.bytes > machine_.classes[each.carrier].bytes;
            if (found.has_high_half) found.high_unit = take_register(each.carrier);
            if (found.has_high_half && found.high_unit == absent)
                found.offset = take_stack(each.carrier, 1);
            return found;
        }
        found.offset =
            take_stack(register_class, starts_pair ? machine_.convention.pair_alignment : 1);
        return found;
    }

    std::uint32_t stack_bytes() const { return stack_bytes_; }

private:
    register_unit take_register(std::uint8_t register_class) {
        const class_view& wanted = machine_.classes[register_class];
        for (const register_sequence& each : sequences_) {
            if ((machine_.classes[each.register_class].units & wanted.movable).empty()) continue;
            const register_set open = wanted.movable - overlapping(taken_, wanted.span);
            for (const register_unit unit : each.units) {
                if (!open.contains(unit)) continue;
                taken_ |= cover(unit, wanted.span);
                return unit;
            }
        }
        return absent;
    }

    std::uint32_t take_stack(std::uint8_t register_class, std::uint32_t alignment) {
        const class_view& wanted = machine_.classes[register_class];
        const std::uint32_t size = larger(wanted.bytes, machine_.convention.stack_word);
        const std::uint32_t offset = round_up(
            stack_bytes_, smaller(larger(size, alignment), machine_.convention.stack_alignment));
        // Stopping at the limit keeps offsets from wrapping; the frame is refused later.
        stack_bytes_ = smaller(offset + size, max_frame_bytes + 1);
        return offset;
    }

    const machine_view& machine_;
    std::span<const register_sequence> sequences_;
    std::span<const argument_overflow> overflows_;
    register_set taken_;
    std::uint32_t stack_bytes_;
};

} // namespace ctisel::detail::regalloc
