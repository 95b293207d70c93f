// A lossy move is a copy, spill or reload that overwrites an accumulator or a flag on its way. The
// thorough allocator takes it only where nothing that it overwrites is live.
#pragma once

#include <cstdint>
#include <ctisel/model/convention_tables.hpp>

namespace ctisel::inline v1::detail::regalloc {

struct machine_state {
    register_set units;
    std::uint32_t flags = 0;

    constexpr machine_state& operator|=(const machine_state& other) {
        units |= other.units;
        flags |= other.flags;
        return *this;
    }
    friend constexpr bool operator==(const machine_state&, const machine_state&) = default;
};

constexpr bool has_lossy_moves(const convention_tables& convention) {
    for (const recipe& each : convention.recipes)
        for (const recipe_step& step : each.steps)
            if (step.is_lossy()) return true;
    return false;
}

constexpr bool is_safe(const recipe& move, const machine_tables& tables,
                       const machine_state& live) {
    for (const recipe_step& step : move.steps) {
        const implicit_operands& implicit = tables.implicit_of(tables[step.code]);
        if (step.loses_flags && (implicit.flags_written & live.flags) != 0) return false;
        if (!step.loses_registers) continue;
        register_set written = implicit.defs;
        for (const recipe_operand& each : step.operands)
            if (each.is_output && each.number == recipe_operand::source::shape)
                written |= units_from(each.id, tables.classes[each.register_class].span);
        if (!(written & live.units).empty()) return false;
    }
    return true;
}

/// Whether no move can do harm anywhere in a function that holds values only in some registers.
constexpr bool are_all_safe(const convention_tables& convention, const machine_tables& tables,
                            register_set used) {
    const machine_state everything{used, UINT32_MAX};
    for (const recipe& each : convention.recipes)
        if (!is_safe(each, tables, everything)) return false;
    return true;
}

} // namespace ctisel::inline v1::detail::regalloc
