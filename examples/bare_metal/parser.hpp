// Builds the IR of a C expression over the 32-bit integers x and y.
#pragma once

#include "code_generator.hpp"

#include <optional>
#include <string_view>

namespace bare_metal {

class parser {
public:
    parser(std::string_view text, graph& ir)
        : rest_(text), ir_(ir), variables_{ir.leaf(id::argument, 0), ir.leaf(id::argument, 1)} {}

    /// Adds a function that returns the expression. False on a syntax error, which is at `rest`.
    bool parse() {
        const std::optional<value> result = binary(0, 0);
        skip_spaces();
        if (!result || !rest_.empty()) return false;
        ir_.make(id::ret, ctisel::type_id::none, *result);
        return true;
    }
    std::string_view rest() const { return rest_; }

private:
    using value = graph::node;
    using id = ctisel::operation_id;

    struct infix {
        std::string_view spelling;
        unsigned precedence;
        id operation;
    };
    /// A spelling comes before its prefixes. Shifts take their count modulo 32.
    static constexpr infix operators[] = {
        {"<<", 6, id::masked_shl}, {">>", 6, id::masked_ashr}, {"<=", 5, id::sle},
        {">=", 5, id::sge},        {"==", 4, id::eq},          {"!=", 4, id::ne},
        {"<", 5, id::slt},         {">", 5, id::sgt},          {"*", 8, id::mul},
        {"/", 8, id::sdiv},        {"%", 8, id::srem},         {"+", 7, id::add},
        {"-", 7, id::sub},         {"&", 3, id::bit_and},      {"^", 2, id::bit_xor},
        {"|", 1, id::bit_or}};
    /// No infix operator binds as tightly as a prefix does.
    static constexpr unsigned prefix_precedence = UINT8_MAX;
    /// The stack is small.
    static constexpr unsigned deepest = 24;

    void skip_spaces() {
        while (!rest_.empty() && rest_.front() == ' ') rest_.remove_prefix(1);
    }
    bool accept(std::string_view token) {
        skip_spaces();
        if (!rest_.starts_with(token)) return false;
        rest_.remove_prefix(token.size());
        return true;
    }
    bool at_digit() const { return !rest_.empty() && rest_.front() >= '0' && rest_.front() <= '9'; }

    /// Inlined, so that a level of nesting takes one frame.
    [[gnu::always_inline]] std::optional<value> unary(unsigned depth) {
        if (depth > deepest) return std::nullopt;
        if (accept("x")) return variables_[0];
        if (accept("y")) return variables_[1];
        if (accept("(")) {
            const std::optional<value> inner = binary(0, depth + 1);
            return inner && accept(")") ? inner : std::nullopt;
        }
        if (const bool is_minus = accept("-"); is_minus || accept("~")) {
            const std::optional<value> operand = binary(prefix_precedence, depth + 1);
            if (!operand) return operand;
            return ir_.make(is_minus ? id::neg : id::bit_not, ctisel::type_id::i32, *operand);
        }
        if (!at_digit()) return std::nullopt;
        std::uint32_t number = 0;
        for (; at_digit(); rest_.remove_prefix(1))
            number = 10 * number + static_cast<std::uint32_t>(rest_.front() - '0');
        return ir_.leaf(id::constant, static_cast<std::int32_t>(number));
    }

    /// Takes the next operator, if it binds more tightly than `precedence`.
    const infix* accept_operator(unsigned precedence) {
        const std::string_view before = rest_;
        for (const infix& each : operators) {
            if (!accept(each.spelling)) continue;
            if (each.precedence > precedence) return &each;
            break;
        }
        rest_ = before;
        return nullptr;
    }

    std::optional<value> binary(unsigned precedence, unsigned depth) {
        using ctisel::type_id;
        std::optional<value> left = unary(depth);
        while (const infix* next = left ? accept_operator(precedence) : nullptr) {
            const std::optional<value> right = binary(next->precedence, depth + 1);
            if (!right) return right;
            const bool compares = next->precedence == 4 || next->precedence == 5;
            left = ir_.make(next->operation, compares ? type_id::i1 : type_id::i32, *left, *right);
            if (compares) left = ir_.make(id::zext, type_id::i32, *left);
        }
        return left;
    }

    std::string_view rest_;
    graph& ir_;
    value variables_[2];
};

} // namespace bare_metal
