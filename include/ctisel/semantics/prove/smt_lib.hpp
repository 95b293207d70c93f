// Writes a rule as two SMT-LIB problems: whether it can apply, and whether it can be wrong.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <ctisel/semantics/prove/escaping.hpp>
#include <ctisel/semantics/verification_condition.hpp>
#include <initializer_list>
#include <string>

namespace ctisel::inline v1::detail::semantics {

/// The SMT-LIB function for a primitive. It is empty where `smt_writer` has to write more than
/// that.
constexpr const char* smt_function(operation_id primitive) {
    using enum operation_id;
    // clang-format off
    switch (primitive) {
    case add: return "bvadd";
    case sub: return "bvsub";
    case mul: return "bvmul";
    case sdiv: return "bvsdiv";
    case udiv: return "bvudiv";
    case srem: return "bvsrem";
    case urem: return "bvurem";
    case bit_and: return "bvand";
    case bit_or: return "bvor";
    case bit_xor: return "bvxor";
    case shl: return "bvshl";
    case lshr: return "bvlshr";
    case ashr: return "bvashr";
    case eq: return "=";
    case slt: return "bvslt";
    case ult: return "bvult";
    case zext: case umul_high: return "zero_extend";
    case sext: case smul_high: return "sign_extend";
    case feq: return "fp.eq";
    case flt: return "fp.lt";
    case fadd: return "fp.add RNE";
    case fsub: return "fp.sub RNE";
    case fmul: return "fp.mul RNE";
    case fdiv: return "fp.div RNE";
    case fsqrt: return "fp.sqrt RNE";
    case ffloor: return "fp.roundToIntegral RTN";
    case fceil: return "fp.roundToIntegral RTP";
    case ftrunc: return "fp.roundToIntegral RTZ";
    case fnearest: return "fp.roundToIntegral RNE";
    case float_to_sint: return "fp.to_sbv";
    case float_to_uint: return "fp.to_ubv";
    case select: case trunc: case clz: case ctz: case popcount: case byte_swap: case funordered:
    case fpromote: case fdemote: case sint_to_float: case uint_to_float: return "";
    default: operation_has_no_meaning();
    }
    // clang-format on
}

static_assert(visit_all_meanings([](const formula_node& node) { smt_function(node.operation); }));

/// Every node is a bit-vector, a truth value being one bit wide, and floats are their bits.
class smt_writer {
public:
    explicit smt_writer(const formula& terms) : terms_(terms) {}

    static std::string name(std::size_t node) { return "n" + std::to_string(node); }

    /// The logic, and a definition of each marked node.
    std::string definitions(const bool* is_used) const {
        std::string script;
        bool has_floats = false;
        for (std::size_t i = 0; i < terms_.size; ++i) {
            if (!is_used[i] || terms_.nodes[i].is_high_word) continue;
            has_floats |= is_float_operation(terms_.nodes[i].operation);
            script += define(i);
        }
        return (has_floats ? "(set-logic QF_BVFP)\n" : "(set-logic QF_BV)\n") + script;
    }

private:
    using string = std::string;
    using enum operation_id;

    static string list_of(string function, std::initializer_list<string> arguments) {
        for (const string& argument : arguments) function += " " + argument;
        return "(" + function + ")";
    }
    static string indexed(const string& function, unsigned index) {
        return list_of("_", {function, std::to_string(index)});
    }
    static string number(std::uint64_t value, unsigned bits) {
        return indexed("bv" + std::to_string(value), bits);
    }
    static string slice(const string& value, unsigned high, unsigned low) {
        return list_of(list_of("_ extract", {std::to_string(high), std::to_string(low)}), {value});
    }
    static string truth(const string& condition) {
        return list_of("ite", {condition, "#b1", "#b0"});
    }
    static string to_float(unsigned bits) {
        return bits == 32 ? "(_ to_fp 8 24)" : "(_ to_fp 11 53)";
    }

    string define(std::size_t position) const {
        const formula_node& node = terms_.nodes[position];
        const string self = name(position);
        const string sort = indexed("BitVec", node.bits);
        const string declared = list_of("declare-const", {self, sort});
        if (node.operation == argument) {
            const auto& variable = terms_.variables[static_cast<std::size_t>(node.value)];
            return declared + " " + smt_comment(variable.name.view());
        }
        if (node.operation == constant && node.bits > max_bits) {
            const string high = number(terms_.nodes[position + 1].value, node.bits - max_bits);
            return list_of("define-fun",
                           {self, "()", sort,
                            list_of("concat", {high, number(node.value, max_bits)})}) +
                   "\n";
        }
        if (const string rest = remainder_by_quotient(node); !rest.empty())
            return list_of("define-fun", {self, "()", sort, rest}) + "\n";
        if (!gives_float(node.operation))
            return list_of("define-fun", {self, "()", sort, expression(node)}) + "\n";
        // The standard has no function from a float to its bits, so they are described instead.
        const string read = list_of(to_float(node.bits), {self});
        const string is_canonical =
            list_of("=", {self, number(format_of(node.bits).nan, node.bits)});
        return declared + "\n" + list_of("assert", {list_of("=", {read, float_expression(node)})}) +
               "\n" +
               list_of("assert", {list_of("=>", {list_of("fp.isNaN", {read}), is_canonical})}) +
               "\n";
    }

    /// Writes a remainder as a - qb if its quotient q occurs too, and otherwise returns nothing.
    /// That identity always holds, but a solver does not discover it in time.
    string remainder_by_quotient(const formula_node& node) const {
        if (node.operation != urem && node.operation != srem) return {};
        const operation_id division = node.operation == urem ? udiv : sdiv;
        for (std::size_t i = 0; i < terms_.size; ++i)
            if (const formula_node& other = terms_.nodes[i];
                other.operation == division && other.a == node.a && other.b == node.b)
                return list_of("bvsub",
                               {name(node.a), list_of("bvmul", {expression(other), name(node.b)})});
        return {};
    }

    static bool gives_float(operation_id operation) {
        return is_float_operation(operation) && !row_of(operation).has(operation_row::compares) &&
               operation != float_to_sint && operation != float_to_uint;
    }

    static string float_expression(const formula_node& node) {
        const string a = list_of(to_float(node.from), {name(node.a)});
        switch (node.operation) {
        case fpromote:
        case fdemote: return list_of(to_float(node.bits), {"RNE", a});
        case sint_to_float: return list_of(to_float(node.bits), {"RNE", name(node.a)});
        case uint_to_float:
            return list_of(node.bits == 32 ? "(_ to_fp_unsigned 8 24)" : "(_ to_fp_unsigned 11 53)",
                           {"RNE", name(node.a)});
        case fadd:
        case fsub:
        case fmul:
        case fdiv:
            return list_of(smt_function(node.operation),
                           {a, list_of(to_float(node.from), {name(node.b)})});
        default: return list_of(smt_function(node.operation), {a});
        }
    }

    static string expression(const formula_node& node) {
        const string a = name(node.a);
        const string b = name(node.b);
        const string float_a = list_of(to_float(node.from), {a});
        const string float_b = list_of(to_float(node.from), {b});
        const unsigned bits = node.bits;
        if (node.operation == constant) return number(node.value, bits);
        const string function = smt_function(node.operation);
        switch (node.operation) {
        case select: return list_of("ite", {list_of("=", {a, "#b1"}), b, name(node.c)});
        case eq:
        case slt:
        case ult: return truth(list_of(function, {a, b}));
        case zext:
        case sext: return list_of(indexed(function, bits - node.from), {a});
        case trunc: return slice(a, bits - 1, 0);
        case umul_high:
        case smul_high: {
            const string widen = indexed(function, bits);
            return slice(list_of("bvmul", {list_of(widen, {a}), list_of(widen, {b})}), 2 * bits - 1,
                         bits);
        }
        case clz:
        case ctz: return zero_count(a, bits, node.operation == clz);
        case popcount: return one_count(a, bits - 1, 0, bits);
        case byte_swap: return swapped(a, bits);
        case feq:
        case flt: return truth(list_of(function, {float_a, float_b}));
        case funordered:
            return truth(
                list_of("or", {list_of("fp.isNaN", {float_a}), list_of("fp.isNaN", {float_b})}));
        case float_to_sint:
        case float_to_uint: return list_of(indexed(function, bits), {"RTZ", float_a});
        default: return list_of(function, {a, b});
        }
    }

    static string zero_count(const string& value, unsigned bits, bool from_top) {
        string count = number(bits, bits);
        for (unsigned zeros = bits; zeros-- > 0;) {
            const unsigned bit = from_top ? bits - 1 - zeros : zeros;
            count = list_of(
                "ite", {list_of("=", {slice(value, bit, bit), "#b1"}), number(zeros, bits), count});
        }
        return count;
    }

    /// A tree of narrow sums, which a solver finds far easier than one wide chain.
    static string one_count(const string& value, unsigned high, unsigned low, unsigned bits) {
        const auto needed = static_cast<unsigned>(std::bit_width(high - low + 1));
        const unsigned middle = (high + low) / 2;
        const string sum = high == low
                               ? slice(value, low, low)
                               : list_of("bvadd", {one_count(value, high, middle + 1, needed),
                                                   one_count(value, middle, low, needed)});
        return list_of(indexed("zero_extend", bits - needed), {sum});
    }

    static string swapped(const string& value, unsigned bits) {
        string bytes = slice(value, 7, 0);
        for (unsigned low = 8; low < bits; low += 8)
            bytes = list_of("concat", {bytes, slice(value, low + 7, low)});
        return bytes;
    }

    const formula& terms_;
};

inline std::string is_true(node_id node) { return "(= " + smt_writer::name(node) + " #b1)"; }

/// Satisfiable unless the rule's preconditions contradict one another.
inline std::string premise_script(const verification_condition& condition) {
    bool is_used[max_nodes]{};
    is_used[condition.obligations.premise] = true;
    condition.mark_operands(is_used);
    return smt_writer(condition.terms).definitions(is_used) + "(assert " +
           is_true(condition.obligations.premise) + ")\n(check-sat)\n";
}

/// Unsatisfiable if the rule is right.
inline std::string refutation_script(const verification_condition& condition) {
    bool is_used[max_nodes]{};
    is_used[condition.obligations.premise] = true;
    std::string all_hold = "(and true true";
    for (const obligation& each : condition.obligations) {
        is_used[each.holds] = true;
        all_hold += " " + is_true(each.holds);
    }
    for (const variable& each : condition.terms.variables) is_used[each.node] = true;
    condition.mark_operands(is_used);
    return smt_writer(condition.terms).definitions(is_used) + "(assert " +
           is_true(condition.obligations.premise) + ")\n(assert (not " + all_hold +
           ")))\n(check-sat)\n";
}

} // namespace ctisel::inline v1::detail::semantics
