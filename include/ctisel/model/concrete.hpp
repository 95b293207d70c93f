// Computing with the standard types at run time, by the meanings that rules are checked against.
#pragma once

#include <cstdint>
#include <ctisel/model/operation.hpp>
#include <ctisel/model/pure_operations.hpp>

namespace ctisel::inline v1::detail::concrete {

/// It is zero for the user's own types.
constexpr unsigned width_of(type_id type) {
    constexpr std::uint64_t widths = [] {
        std::uint64_t packed = 0;
        for (unsigned i = 1; i != standard_type_count; ++i)
            packed |= std::uint64_t{standard_types[i].bits} << (8 * (i - 1));
        return packed;
    }();
    const unsigned place = static_cast<unsigned>(type) - 1;
    return place < standard_type_count - 1 ? widths >> (8 * place) & 0xffU : 0;
}
constexpr bool is_float(type_id type) { return type == type_id::f32 || type == type_id::f64; }
constexpr bool is_integer(type_id type) { return width_of(type) > 1 && !is_float(type); }

/// The `terms` of `model/pure_operations.hpp`, where every node is a number. Without `HasFloats`,
/// the program carries no software floating point.
template <bool HasFloats>
class number_terms {
    using node_id = semantics::node_id;

public:
    constexpr std::uint64_t value(node_id of) const { return values_[of]; }
    constexpr unsigned bits(node_id of) const { return bits_[of]; }

    constexpr node_id number(std::uint64_t given, unsigned width) {
        if (width == 1) return static_cast<node_id>(given & 1U);
        values_[size_] = given & low_mask(width);
        bits_[size_] = static_cast<std::uint8_t>(width);
        return size_++;
    }
    constexpr node_id number_like(node_id model, std::uint64_t given) {
        return number(given, bits(model));
    }
    constexpr node_id signed_number(std::int64_t given, unsigned width) {
        return number(raw(given), width);
    }
    constexpr node_id ones_from(unsigned bit, unsigned width) {
        return number(~low_mask(bit), width);
    }

    constexpr node_id make(operation_id operation, unsigned width, node_id a,
                           node_id b = semantics::no) {
        return number(
            semantics::compute<HasFloats>(operation, width, bits(a), value(a), value(b), 0), width);
    }
    constexpr node_id apply(operation_id operation, node_id a, node_id b) {
        return make(operation, bits(a), a, b);
    }
    constexpr node_id resize(node_id a, unsigned width, operation_id how = operation_id::zext) {
        return make(how, width, a);
    }
    constexpr node_id inverse(node_id a) { return number_like(a, ~value(a)); }
    constexpr node_id equal(node_id a, node_id b) const { return value(a) == value(b) ? 1 : 0; }
    static constexpr node_id both(node_id a, node_id b) { return a & b; }
    static constexpr node_id either(node_id a, node_id b) { return a | b; }
    static constexpr node_id choose(node_id condition, node_id a, node_id b) {
        return condition == semantics::yes ? a : b;
    }

    constexpr node_id with_any_nan(node_id given, node_id is_nan) {
        return choose(is_nan, number_like(given, semantics::format_of(bits(given)).nan), given);
    }
    static constexpr void inherit_any_nan(node_id /*value*/, node_id /*from*/) {}
    /// The builder has checked the types.
    static constexpr node_id refuse_type() { return semantics::no; }

private:
    /// Only an operation's own few nodes are ever made. The tests fold each in constant evaluation.
    static constexpr unsigned most_nodes = 16;

    std::uint64_t values_[most_nodes]{0, 1};
    std::uint8_t bits_[most_nodes]{1, 1};
    node_id size_ = 2;
};

} // namespace ctisel::inline v1::detail::concrete
