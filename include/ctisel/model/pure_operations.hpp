// The standard operations that only compute a value, in terms of the primitives. `terms` makes the
// nodes: it is a `formula` for the checks, and works on numbers for the builder's constant folding.
#pragma once

#include <bit>
#include <cstdint>
#include <ctisel/model/primitives.hpp>

namespace ctisel::inline v1::detail::semantics {

/// A node's position. Operands come before their users, and unused operands are `no`.
using node_id = std::uint16_t;
inline constexpr node_id no = 0;
inline constexpr node_id yes = 1;

constexpr node_id modulo_width(auto& terms, node_id count) {
    const unsigned bits = terms.bits(count);
    return std::has_single_bit(bits)
               ? terms.apply(operation_id::bit_and, count, terms.number(bits - 1, bits))
               : terms.apply(operation_id::urem, count, terms.number(bits, bits));
}

/// Shifts one way, and brings in what fell out by shifting the other way.
constexpr node_id rotate(auto& terms, node_id a, node_id count, operation_id forth,
                         operation_id back) {
    const node_id distance = modulo_width(terms, count);
    const node_id rest =
        terms.apply(operation_id::sub, terms.number_like(a, terms.bits(a)), distance);
    return terms.apply(operation_id::bit_or, terms.apply(forth, a, distance),
                       terms.apply(back, a, rest));
}

constexpr node_id extend_low_bits(auto& terms, node_id a, unsigned low) {
    const unsigned bits = terms.bits(a);
    return low >= bits ? a : terms.resize(terms.resize(a, low), bits, operation_id::sext);
}

constexpr node_id integer_value(auto& terms, operation_id operation, unsigned bits, node_id a,
                                node_id b) {
    using enum operation_id;
    switch (operation) {
    case neg: return terms.apply(sub, terms.number(0, bits), a);
    case bit_not: return terms.inverse(a);
    case masked_shl: return terms.apply(shl, a, modulo_width(terms, b));
    case masked_lshr: return terms.apply(lshr, a, modulo_width(terms, b));
    case masked_ashr: return terms.apply(ashr, a, modulo_width(terms, b));
    case rotl: return rotate(terms, a, b, shl, lshr);
    case rotr: return rotate(terms, a, b, lshr, shl);
    case sext: return terms.resize(a, bits, sext);
    case zext:
    case trunc:
    case bitcast: return terms.resize(a, bits);
    case sext8: return extend_low_bits(terms, a, 8);
    case sext16: return extend_low_bits(terms, a, 16);
    case sext32: return extend_low_bits(terms, a, 32);
    case eq: return terms.equal(a, b);
    case ne: return terms.inverse(terms.equal(a, b));
    case sgt: return terms.make(slt, 1, b, a);
    case ugt: return terms.make(ult, 1, b, a);
    case sle: return terms.inverse(terms.make(slt, 1, b, a));
    case ule: return terms.inverse(terms.make(ult, 1, b, a));
    case sge: return terms.inverse(terms.make(slt, 1, a, b));
    case uge: return terms.inverse(terms.make(ult, 1, a, b));
    default: return terms.make(operation, bits, a, b);
    }
}

/// Whether `wrapped`, which is what `a` and `b` gave, differs from the exact result.
constexpr node_id has_overflowed(auto& terms, operation_id operation, node_id a, node_id b,
                                 node_id wrapped) {
    using enum operation_id;
    const node_id zero = terms.number_like(a, 0);
    const auto has_sign_of_neither = [&](node_id sum, node_id x, node_id y) {
        const node_id unlike_x = terms.apply(bit_xor, x, sum);
        return terms.make(slt, 1, terms.apply(bit_and, unlike_x, terms.apply(bit_xor, y, sum)),
                          zero);
    };
    switch (operation) {
    case sadd_overflow: return has_sign_of_neither(wrapped, a, b);
    case ssub_overflow: return has_sign_of_neither(a, wrapped, b);
    case uadd_overflow: return terms.make(ult, 1, wrapped, a);
    case usub_overflow: return terms.make(ult, 1, a, b);
    case umul_overflow: return terms.inverse(terms.equal(terms.apply(umul_high, a, b), zero));
    default: {
        const node_id sign = terms.apply(ashr, wrapped, terms.number_like(a, terms.bits(a) - 1));
        return terms.inverse(terms.equal(terms.apply(smul_high, a, b), sign));
    }
    }
}

constexpr node_id float_extreme(auto& terms, bool is_minimum, node_id a, node_id b) {
    using enum operation_id;
    if (b < a) return float_extreme(terms, is_minimum, b, a);
    const node_id takes_a = is_minimum ? terms.make(flt, 1, a, b) : terms.make(flt, 1, b, a);
    // Equal operands differ at most in a zero's sign.
    const node_id value =
        terms.choose(terms.make(feq, 1, a, b), terms.apply(is_minimum ? bit_or : bit_and, a, b),
                     terms.choose(takes_a, a, b));
    return terms.with_any_nan(value, terms.make(funordered, 1, a, b));
}

constexpr node_id change_sign(auto& terms, operation_id operation, node_id a, node_id b) {
    using enum operation_id;
    const std::uint64_t sign = top_bit(terms.bits(a));
    node_id value = operation == fneg ? terms.apply(bit_xor, a, terms.number_like(a, sign))
                                      : terms.apply(bit_and, a, terms.number_like(a, ~sign));
    if (operation == fcopysign)
        return terms.apply(bit_or, value, terms.apply(bit_and, b, terms.number_like(a, sign)));
    if (operation == fneg) terms.inherit_any_nan(value, a);
    return value;
}

constexpr node_id float_value(auto& terms, operation_id operation, unsigned bits, node_id a,
                              node_id b) {
    using enum operation_id;
    const bool takes_integer = operation == sint_to_float || operation == uint_to_float;
    const unsigned float_bits = takes_integer ? bits : terms.bits(a);
    const bool converts_floats = operation == fpromote || operation == fdemote;
    if ((float_bits != 32 && float_bits != 64) || (converts_floats && bits != 32 && bits != 64) ||
        bits > max_bits || terms.bits(a) > max_bits)
        return terms.refuse_type();
    switch (operation) {
    case fneg:
    case fabs:
    case fcopysign: return change_sign(terms, operation, a, b);
    case fmin:
    case fmax: return float_extreme(terms, operation == fmin, a, b);
    case fne: return terms.inverse(terms.make(feq, 1, a, b));
    case fgt: return terms.make(flt, 1, b, a);
    case fle: return terms.either(terms.make(flt, 1, a, b), terms.make(feq, 1, a, b));
    case fge: return terms.either(terms.make(flt, 1, b, a), terms.make(feq, 1, a, b));
    case feq:
    case flt:
    case funordered:
    case sint_to_float:
    case uint_to_float:
    case float_to_sint:
    case float_to_uint: return terms.make(operation, bits, a, b);
    default: {
        const node_id value = terms.make(operation, bits, a, b);
        return terms.with_any_nan(value, terms.make(funordered, 1, value, value));
    }
    }
}

/// The value of a unary or binary operation, within its domain.
constexpr node_id value_of(auto& terms, operation_id operation, unsigned bits, node_id a,
                           node_id b) {
    return is_float_operation(operation) ? float_value(terms, operation, bits, a, b)
                                         : integer_value(terms, operation, bits, a, b);
}

constexpr node_id fits_integer(auto& terms, node_id a, unsigned bits, bool is_signed) {
    using enum operation_id;
    const float_format& format = format_of(terms.bits(a));
    const std::uint64_t limit = format.power_of_two(static_cast<int>(is_signed ? bits - 1 : bits));
    // The first value too low is one further out, or the next float where that rounds back.
    const std::uint64_t lowest = is_signed ? limit : 0;
    const std::uint64_t beyond = format.add(lowest, format.power_of_two(0));
    const std::uint64_t too_low = format.sign | (beyond == lowest ? lowest + 1 : beyond);
    return terms.both(terms.make(flt, 1, terms.number_like(a, too_low), a),
                      terms.make(flt, 1, a, terms.number_like(a, limit)));
}

constexpr node_id integer_domain(auto& terms, operation_id operation, unsigned bits, node_id a,
                                 node_id b) {
    using enum operation_id;
    switch (operation) {
    case shl:
    case lshr:
    case ashr: return terms.make(ult, 1, b, terms.number(bits, bits));
    case udiv:
    case urem: return terms.inverse(terms.equal(b, terms.number(0, bits)));
    case sdiv:
    case srem: {
        const node_id is_minimum = terms.equal(a, terms.ones_from(bits - 1, bits));
        const node_id overflows =
            terms.both(is_minimum, terms.equal(b, terms.signed_number(-1, bits)));
        return terms.both(integer_domain(terms, udiv, bits, a, b), terms.inverse(overflows));
    }
    default: return yes;
    }
}

/// The condition under which an operation has a value.
constexpr node_id domain_of(auto& terms, operation_id operation, unsigned bits, node_id a,
                            node_id b) {
    using enum operation_id;
    return operation == float_to_sint || operation == float_to_uint
               ? fits_integer(terms, a, bits, operation == float_to_sint)
               : integer_domain(terms, operation, bits, a, b);
}

} // namespace ctisel::inline v1::detail::semantics
