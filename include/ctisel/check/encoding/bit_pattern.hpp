// An encoding of fixed length as a pattern of bits, and the search for bytes that match two.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <ctisel/check/encoding/parts.hpp>
#include <ctisel/check/solver/guard_solver.hpp>

namespace ctisel::inline v1::detail::encodings {

/// A field that is computed from one operand.
struct operand_field {
    const term* field;
    std::int64_t offset; ///< Of its unit.
    const operand_model* operand;
};

/// The encoding must have passed `check_shape`. Fields that depend on addresses are in neither
/// list: they can hold anything.
class bit_pattern {
public:
    known_bits fixed;
    bounded_list<operand_field, 24> fields{};
    std::int64_t length = 0;
    bool is_valid = true; ///< False unless the encoding is at most 64 bits of such fields.

    constexpr explicit bit_pattern(const instruction_model& owner) : owner_(owner) {
        for_each_attribute(*owner.encoding, [this](const term& unit) {
            is_valid = is_valid && is(unit, encoding_word::unit) && length + unit.value <= 64;
            if (!is_valid) return;
            for_each_attribute(unit, [this](const term& field) { add(field); });
            length += unit.value;
        });
        is_valid &= !fields.overflowed;
    }

private:
    static constexpr std::uint32_t addresses = 1U << max_instruction_operands;
    static constexpr std::uint32_t anything = ~std::uint32_t{0};

    /// One bit for each operand that a value depends on.
    constexpr std::uint32_t sources_of(const term& value) const {
        if (value.kind == word::lit) return 0;
        if (value.kind == word::label || value.kind == word::symbol || value.kind == word::slot ||
            is(value, encoding_word::here) || is(value, encoding_word::next_instruction))
            return addresses;
        if (is(value, encoding_word::checked))
            return sources_of(*value.children[0]) == addresses ? addresses : anything;
        if (is_operand(value)) return 1U << owner_.find_operand(value.name);
        std::uint32_t sources = is_arithmetic(value) ? 0 : anything;
        for (const term* operand : value.children) sources |= sources_of(*operand);
        return sources;
    }

    constexpr void add(const term& field) {
        const field_span place(field);
        const term& value = *field.children.items[0];
        const std::uint32_t sources = sources_of(value);
        if (sources == 0) {
            fixed.mask |= place.mask() << length;
            fixed.value |= place.holding(evaluate_immediate(value, [](const term&) { return 0; }))
                           << length;
        } else if (!std::has_single_bit(sources)) {
            is_valid = false;
        } else if (sources != addresses) {
            fields.push({&field, length,
                         owner_.operands[static_cast<std::size_t>(std::countr_zero(sources))]});
        }
    }

    const instruction_model& owner_;
};

/// A greedy search. It gives each operand of both patterns a value in turn, such that every later
/// operand can still have one. What it finds is a real collision. It tries only a few values of an
/// immediate and never goes back, so finding nothing is not always a proof.
class collision_search {
public:
    constexpr collision_search(const target_model& target, const bit_pattern& a,
                               const bit_pattern& b)
        : target_(target), known_(a.fixed.with(b.fixed)) {
        add_unknowns(a);
        add_unknowns(b);
    }

    constexpr search_result run();

private:
    struct unknown {
        const operand_model* operand;
        list<operand_field> fields; ///< Its own, among those of the other operands.
        std::uint64_t mask;

        constexpr bool owns(const operand_field& each) const {
            return each.operand->name.hash == operand->name.hash;
        }
    };

    constexpr void add_unknowns(const bit_pattern& pattern) {
        const std::size_t first = unknowns_.size;
        for (const operand_field& each : pattern.fields) {
            std::size_t position = first;
            while (position < unknowns_.size && !unknowns_[position].owns(each)) ++position;
            if (position == unknowns_.size)
                unknowns_.push({each.operand, pattern.fields.view(), 0});
            unknowns_[position].mask |= field_span(*each.field).mask() << each.offset;
        }
    }

    /// Whether `accept` takes the known bits together with those of some value that they allow.
    template <class Accept>
    constexpr bool any_value(const unknown& of, known_bits known, const Accept& accept) const {
        for (const std::int64_t value : candidates(of, known)) {
            known_bits own;
            bool fits = true;
            for (const operand_field& each : of.fields) {
                if (!of.owns(each)) continue;
                const field_span place(*each.field);
                const std::int64_t held = evaluate_immediate(
                    *each.field->children.items[0], [value](const term&) { return value; });
                fits &= place.takes(held, held);
                own = own.with({place.mask() << each.offset, place.holding(held) << each.offset});
            }
            if (fits && own.agrees_with(known) && accept(known.with(own))) return true;
        }
        return false;
    }

    // Clang can evaluate a member template only if its callers stand after it.
    constexpr bool can_take_value(const unknown& of, const known_bits& known) const {
        return any_value(of, known, [](const known_bits&) { return true; });
    }

    /// The operand's bit that lands in the lowest bit of a value, if the value is a slice.
    static constexpr std::uint64_t shift_of(const term& value) {
        if (value.kind != word::operation) return 0;
        const bool shifts = (value.operation->id == operation_id::lshr ||
                             value.operation->id == operation_id::ashr) &&
                            value.children[1]->kind == word::lit;
        return (shift_of(*value.children[0]) + (shifts ? raw(value.children[1]->value) : 0)) % 64;
    }

    using value_list = bounded_list<std::int64_t, max_numbered_units>;

    constexpr value_list candidates(const unknown& of, const known_bits& known) const {
        const operand_model& operand = *of.operand;
        value_list values{};
        if (!operand.fixed.empty()) {
            values.push(number_in_encodings(target_, operand.fixed));
        } else if (operand.kind == word::imm) {
            add_immediates(values, of, known);
        } else {
            for (const term* name : operand.value_class->registers)
                values.push(number_in_encodings(target_, name->name));
        }
        return values;
    }

    /// Reads the immediate back from the bits that are known, and fills the rest in a few ways.
    static constexpr void add_immediates(value_list& values, const unknown& of,
                                         const known_bits& known) {
        std::uint64_t encoded = 0;
        std::uint64_t open = 0;
        std::uint64_t forced = 0;
        for (const operand_field& each : of.fields) {
            if (!of.owns(each)) continue;
            const field_span place(*each.field);
            const std::uint64_t shift = shift_of(*each.field->children[0]);
            const auto in_operand = [&](std::uint64_t bits) {
                return (bits >> each.offset & place.mask()) >> place.low << shift;
            };
            encoded |= in_operand(~std::uint64_t{0});
            open |= in_operand(~known.mask);
            forced |= in_operand(known.value);
        }
        const operand_model& operand = *of.operand;
        const auto add = [&](std::int64_t value) {
            if (admits(operand, value)) values.push(value);
        };
        for (const std::uint64_t bits : {forced, forced | (open & (0 - open)), forced | open}) {
            add(signed_of(bits));
            add(signed_of(bits | ~low_mask(static_cast<std::uint64_t>(std::bit_width(encoded)))));
        }
        add(operand.lowest);
        add(operand.highest);
        operand.for_each_listed_value(add);
    }

    const target_model& target_;
    known_bits known_;
    bounded_list<unknown, 2 * max_instruction_operands> unknowns_{};
};

constexpr search_result collision_search::run() {
    for (const unknown& each : unknowns_)
        if (!can_take_value(each, known_))
            return each.operand->kind == word::imm ? search_result::unknown : search_result::none;
    for (std::size_t next = 0; next < unknowns_.size; ++next) {
        const bool is_settled = any_value(unknowns_[next], known_, [&](const known_bits& with) {
            for (std::size_t later = next + 1; later < unknowns_.size; ++later)
                if ((unknowns_[later].mask & unknowns_[next].mask) != 0 &&
                    !can_take_value(unknowns_[later], with))
                    return false;
            known_ = with;
            return true;
        });
        if (!is_settled) return search_result::unknown;
    }
    return search_result::found;
}

/// The bits of an encoding, and those of them that do not depend on addresses.
struct encoded_bits {
    guard_id value;
    std::uint64_t mask;
};

/// Gives each operand a variable, from number `first` on, and requires that its fields can hold it.
constexpr encoded_bits encode_variables(guard_solver& solver, const target_model& target,
                                        const instruction_model& owner, std::size_t first) {
    using enum operation_id;
    const bit_pattern pattern(owner);
    encoded_bits all{solver.literal(signed_of(pattern.fixed.value)), pattern.fixed.mask};
    for (const operand_field& each : pattern.fields) {
        const field_span place(*each.field);
        const guard_id operand = solver.variable(first + owner.find_operand(each.operand->name));
        const guard_id value =
            solver.value_of(*each.field->children[0], [operand](const term&) { return operand; });
        solver.require(is_encodable(solver, target, *each.operand, operand));
        solver.require(solver.passes(place.guards(), value));
        const guard_id held =
            solver.apply(bit_and, value, solver.literal(signed_of(place.mask() >> place.low)));
        all.value = solver.apply(bit_or, all.value,
                                 solver.apply(shl, held, solver.literal(place.low + each.offset)));
        all.mask |= place.mask() << each.offset;
    }
    return all;
}

/// Searches thoroughly where `collision_search` has left a doubt.
constexpr search_result solve_collision(const target_model& target, const instruction_model& a,
                                        const instruction_model& b) {
    std::size_t work = 0;
    guard_solver solver(work);
    const encoded_bits ours = encode_variables(solver, target, a, 0);
    const encoded_bits theirs = encode_variables(solver, target, b, max_instruction_operands);
    const guard_id shared = solver.literal(signed_of(ours.mask & theirs.mask));
    solver.require(solver.equal(solver.apply(operation_id::bit_and, ours.value, shared),
                                solver.apply(operation_id::bit_and, theirs.value, shared)));
    return solver.solve();
}

} // namespace ctisel::inline v1::detail::encodings
