// The flags and physical registers that an instruction reads and writes without naming them as
// operands.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/model/target.hpp>

namespace ctisel::inline v1::detail {

/// Flags and physical registers.
struct state_set {
    std::uint64_t low; ///< These two are as in `register_set`.
    std::uint64_t high;
    std::uint32_t flags;

    static constexpr state_set of(const register_set& units) { return {units.low, units.high, 0}; }
    constexpr bool empty() const { return (low | high | flags) == 0; }
    friend constexpr state_set operator|(state_set a, state_set b) {
        return {a.low | b.low, a.high | b.high, a.flags | b.flags};
    }
    friend constexpr state_set operator&(state_set a, state_set b) {
        return {a.low & b.low, a.high & b.high, a.flags & b.flags};
    }
    friend constexpr state_set operator-(state_set a, state_set b) {
        return {a.low & ~b.low, a.high & ~b.high, a.flags & ~b.flags};
    }
    constexpr void operator|=(state_set other) {
        low |= other.low;
        high |= other.high;
        flags |= other.flags;
    }
};

struct state_use {
    state_set needs; ///< A meaning reads these.
    state_set reads; ///< These are `needs` and the `implicit_uses`.
    state_set sets;
    state_set clobbers;

    constexpr state_set writes() const { return sets | clobbers; }
};

/// Adds the flags and registers in a term to `role`, except where the term sets, clobbers or
/// implicitly uses them.
constexpr void collect_state(const target_model& target, state_use& use, const term& at,
                             state_set& role) {
    if (at.kind == word::flag) {
        role.flags |= 1U << target.catalog.flags.find(at.name.hash);
        return;
    }
    if (at.kind == word::reg) role |= state_set::of(target.registers.units_of(at.name));
    if (at.kind == word::fragment)
        for (const term* body : at.definition->children) collect_state(target, use, *body, role);
    state_set& inner = at.kind == word::clobbers        ? use.clobbers
                       : at.kind == word::implicit_uses ? use.reads
                                                        : role;
    for (std::size_t i = 0; i < at.children.size; ++i)
        if ((at.children.items[i]->summary & has_machine_state) != 0)
            collect_state(target, use, *at.children.items[i],
                          at.kind == word::set && i + 1 < at.children.size ? use.sets : inner);
}

constexpr state_use state_use_of(const target_model& target, const instruction_model& instruction) {
    state_use use{};
    if ((instruction.syntax->summary & has_machine_state) == 0) return use;
    for_each_attribute(*instruction.syntax, [&](const term& attribute) {
        if (attribute.kind == word::meaning || attribute.kind == word::clobbers ||
            attribute.kind == word::implicit_uses)
            collect_state(target, use, attribute, use.needs);
    });
    use.reads |= use.needs;
    use.clobbers = use.clobbers - use.sets;
    return use;
}

} // namespace ctisel::inline v1::detail
