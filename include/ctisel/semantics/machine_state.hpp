// Registers and flags as formulas.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/semantics/formula.hpp>
#include <ctisel/semantics/target_facts.hpp>

namespace ctisel::inline v1::detail::semantics {

/// What a register or another operand holds: a value, and what lies above it.
struct content {
    node_id value;
    upper_bits upper;
    std::uint16_t serial; ///< It tells equal values apart, and is zero if nothing is held.
    const text* name;
};

/// What a class promises above a value of this type or, if that is `no_type`, of this width.
constexpr upper_bits promise_of(const class_model& value_class, const type_model& type,
                                unsigned bits) {
    for (const held_type& held : value_class.holds)
        if (type.id == type_id::none ? held.type->bits == bits : held.type->id == type.id)
            return held.upper;
    return upper_bits::unspecified;
}

/// Writes stay pending until `commit`, since an instruction's statements all read the old state.
class machine_state {
public:
    struct flag_value {
        std::size_t number;
        node_id value;
        bool is_stated;
    };
    struct register_value {
        register_unit unit;
        content held; ///< It holds nothing if it was clobbered.
    };

    formula& terms;
    const target_facts& facts;
    bounded_list<flag_value, 256> flags{}; ///< Every write, in order.
    bounded_list<register_value, 256> registers{};
    unsigned widest_read = max_formula_bits; ///< An interpreter's registers hold fewer bits.

    constexpr machine_state(formula& into, const target_facts& of) : terms(into), facts(of) {}

    constexpr content hold(node_id value, upper_bits upper, const text& name) {
        return {value, upper, ++serials_, &name};
    }

    /// Reads the low part of a register, or more of it than its value fills.
    constexpr node_id read(const content& held, unsigned bits) {
        using enum operation_id;
        const unsigned filled = terms.bits(held.value);
        if (bits > widest_read) return terms.give_up(obstacle::unsupported_type);
        if (bits <= filled || held.upper != upper_bits::unspecified)
            return terms.resize(held.value, bits, held.upper == upper_bits::sign ? sext : zext);
        const node_id junk = terms.input({origin::above_operand, *held.name, held.serial},
                                         bits > max_bits ? max_formula_bits : max_bits);
        const node_id above =
            terms.apply(bit_and, terms.resize(junk, bits), terms.ones_from(filled, bits));
        return terms.apply(bit_or, terms.resize(held.value, bits), above);
    }

    constexpr node_id read_flag(const text& name) {
        const std::size_t number = facts.target.catalog.flags.find(name.hash);
        for (std::size_t i = visible_flags_; i-- > 0;) {
            flag_value& written = flags.items[i];
            if (written.number != number) continue;
            if (!written.is_stated) written = {number, terms.anything(name, 1), true};
            return written.value;
        }
        return terms.input({origin::flag, name, number}, 1);
    }

    constexpr content read_register(const text& name) { return read_unit(unit_of(name), name); }

    constexpr content read_unit(register_unit unit, const text& name) {
        if (const term& wired = facts.hardwiring(unit); wired.kind == word::hardwired)
            return hold(terms.number(raw(wired.value), max_bits), upper_bits::sign, name);
        for (std::size_t i = visible_registers_; i-- > 0;) {
            content& held = registers.items[i].held;
            if (registers.items[i].unit != unit) continue;
            if (held.serial == 0) held = hold(terms.anything(name, max_bits), {}, name);
            return held;
        }
        return initial_content(unit, name);
    }

    /// A register and its low parts are one variable, which takes the name that is read first.
    constexpr content initial_content(register_unit unit, const text& name) {
        variable wanted{origin::machine_register, name, unit};
        for (const variable& known : terms.variables)
            if (known.origin == wanted.origin && known.key == unit) wanted.name = known.name;
        const bool is_wide = widest_read > max_bits && facts.bits_of_unit(unit) > max_bits;
        return hold(terms.input(wanted, is_wide ? max_formula_bits : max_bits), {}, name);
    }

    constexpr void write_flag(const text& name, node_id value) {
        flags.push({facts.target.catalog.flags.find(name.hash), value, true});
    }
    constexpr void write_register(const text& name, const content& held) {
        registers.push({unit_of(name), held});
    }

    constexpr void clobber_register(const text& name) {
        const register_file& file = facts.target.registers;
        if (!file.has(name)) return write_register(name, {});
        require_own_unit(name);
        for (const register_unit unit : file.units_of(name)) registers.push({unit, {}});
    }
    constexpr void clobber(const term& flag_or_register) {
        if (flag_or_register.kind == word::reg) return clobber_register(flag_or_register.name);
        flags.push({facts.target.catalog.flags.find(flag_or_register.name.hash), no, false});
    }
    constexpr void clobber_all_flags() {
        if (flags.size == 0) return; // They are unknown already.
        for (const term* flag : facts.target.catalog.flags) clobber(*flag);
        commit();
    }

    constexpr void commit() {
        visible_flags_ = flags.size;
        visible_registers_ = registers.size;
        if (flags.overflowed || registers.overflowed) terms.give_up(obstacle::too_large);
    }

private:
    /// Sets do not tell the later units of a crowded target apart.
    constexpr void require_own_unit(const text& name) {
        const register_file& file = facts.target.registers;
        if (file.is_crowded() && file.has(name) && file.units_of(name).contains(shared_unit))
            terms.give_up(obstacle::too_large);
    }
    constexpr register_unit unit_of(const text& name) {
        const register_file& file = facts.target.registers;
        require_own_unit(name);
        if (file.has(name) && file.named(name).span == 1) return file.named(name).unit;
        terms.give_up(obstacle::joined_register, name);
        return 0;
    }

    std::size_t visible_flags_ = 0;
    std::size_t visible_registers_ = 0;
    std::uint16_t serials_ = 0;
};

} // namespace ctisel::inline v1::detail::semantics
