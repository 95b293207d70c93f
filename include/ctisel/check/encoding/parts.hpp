// What the checks on encodings share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/check/batches.hpp>
#include <ctisel/check/solver/guard_graph.hpp>
#include <ctisel/check/value_search.hpp>
#include <ctisel/dsl/encoding.hpp>

namespace ctisel::inline v1::detail::encodings {

constexpr bool is(const term& at, encoding_word which) {
    return at.kind == word::encoding_part && at.which == static_cast<std::int64_t>(which);
}

constexpr bool is_field(const term& at) {
    return at.kind == word::encoding_part &&
           (at.which == static_cast<std::int64_t>(encoding_word::field) ||
            at.which == static_cast<std::int64_t>(encoding_word::signed_field));
}

/// The immediate in `op::add<symbol, immediate>`, or `no_term` for any other value.
constexpr const term& addend_in(const term& value) {
    if (value.kind != word::operation || value.operation->id != operation_id::add ||
        value.children.size != 2)
        return no_term;
    const bool symbol_leads = value.children.items[0]->kind == word::symbol;
    const term& symbol = *value.children.items[symbol_leads ? 0 : 1];
    const term& addend = *value.children.items[symbol_leads ? 1 : 0];
    return symbol.kind == word::symbol && addend.kind == word::imm ? addend : no_term;
}

/// Where a field lies in its unit.
struct field_span {
    std::int64_t high;
    std::int64_t low;
    bool is_signed;

    constexpr explicit field_span(const term& field)
        : high(field.value >> 16), low(field.value & 0xffff),
          is_signed(field.which == static_cast<std::int64_t>(encoding_word::signed_field)) {}
    constexpr field_span(unsigned lowest_bit, unsigned bits, bool has_sign)
        : high(lowest_bit + bits - 1), low(lowest_bit), is_signed(has_sign) {}

    constexpr std::int64_t width() const { return high - low + 1; }
    constexpr std::uint64_t mask() const { return ~std::uint64_t{0} >> (63 - high + low) << low; }
    constexpr std::uint64_t holding(std::int64_t value) const { return raw(value) << low & mask(); }
    /// The same as `takes(value, value)`, in one comparison, for the encoders.
    constexpr bool fits(std::int64_t value) const {
        const std::uint64_t bias = is_signed ? std::uint64_t{1} << (high - low) : 0;
        return width() == 64 || (raw(value) + bias) >> width() == 0;
    }
    /// The values that the field can hold.
    constexpr guard_set guards() const {
        if (width() == 64) return accepting(INT64_MIN, INT64_MAX);
        const std::int64_t highest = signed_of(low_mask(raw(width()) - (is_signed ? 1 : 0)));
        return accepting(is_signed ? -highest - 1 : 0, highest);
    }
    constexpr bool takes(std::int64_t lowest, std::int64_t highest) const {
        const std::int64_t top = high - low;
        return top == 63 || (is_signed ? lowest >> top >= -1 && highest >> top <= 0
                                       : lowest >= 0 && highest >> top <= 1);
    }
};

constexpr std::int64_t number_in_encodings(const target_model& target, const text& name) {
    return target.registers.named(name).number;
}

/// Whether a number is a value of an immediate, or stands for one of an operand's registers.
constexpr guard_id is_encodable(guard_graph& graph, const target_model& target,
                                const operand_model& operand, guard_id number) {
    if (operand.kind == word::imm) {
        const ranges::value_range of_type = ranges::signed_range(operand.type->bits);
        return graph.both(graph.passes(operand, number),
                          graph.passes(accepting(of_type.lowest, of_type.highest), number));
    }
    if (!operand.fixed.empty())
        return graph.equal(number, graph.literal(number_in_encodings(target, operand.fixed)));
    // Consecutive numbers are taken together, which keeps the graph small.
    const list<const term*> names = operand.value_class->registers;
    guard_id is_member = guard_graph::zero;
    for (std::size_t i = 0; i < names.size;) {
        guard_set run = accepting(0, number_in_encodings(target, names[i]->name));
        run.lowest = run.highest;
        for (++i; i < names.size && number_in_encodings(target, names[i]->name) == run.highest + 1;
             ++i)
            ++run.highest;
        is_member = graph.either(is_member, graph.passes(run, number));
    }
    return is_member;
}

/// By class: the least and the greatest of its registers' numbers.
struct class_numbers {
    const target_model& target;
    ranges::value_range of[max_classes];

    constexpr ranges::value_range range_of(const operand_model& operand) const {
        if (operand.kind == word::imm) return ranges::range_of(operand, operand.type->bits);
        return operand.fixed.empty() ? of[target.catalog.number_of(*operand.value_class)]
                                     : ranges::exactly(number_in_encodings(target, operand.fixed));
    }
};

constexpr class_numbers find_class_numbers(const target_model& target) {
    class_numbers numbers{target, {}};
    for (std::size_t id = 0; id < target.catalog.classes.size; ++id) {
        const list<const term*> names = target.catalog.classes[id]->registers;
        for (std::size_t i = 0; i < names.size; ++i) {
            const auto own = ranges::exactly(number_in_encodings(target, names[i]->name));
            numbers.of[id] = i == 0 ? own : ranges::unite(numbers.of[id], own);
        }
    }
    return numbers;
}

template <class Target>
inline constexpr class_numbers class_numbers_of = find_class_numbers(model_of<Target>);

template <class Target>
inline constexpr instruction_pointers with_encoding_of = [] {
    instruction_pointers encoded{};
    for (const instruction_model* each : instructions_and_forms_of<Target>)
        if (each->encoding->kind == word::encoding) encoded.push(each);
    return encoded;
}();

/// An encoding is a large tree, so few make a batch.
inline constexpr std::size_t encodings_in_batch = 16;

} // namespace ctisel::inline v1::detail::encodings
