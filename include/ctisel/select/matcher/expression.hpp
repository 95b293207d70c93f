// Evaluates the expressions of guards and immediates.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/model/flatten_result.hpp>
#include <ctisel/model/integer_operations.hpp>
#include <ctisel/select/matcher/bytecode.hpp>

namespace ctisel::inline v1::detail {

inline constexpr std::size_t expression_stack_size = 2 * max_expression_depth + 4;

/// Replaces the operands below `top` by the result. Returns the new top.
template <operation_id Operator>
[[gnu::flatten]] constexpr std::int64_t* apply_operator(std::int64_t* top) {
    std::int64_t* operands = top - arity_of<Operator>;
    operands[0] = apply_operation<Operator>(operands[0], arity_of<Operator> > 1 ? operands[1] : 0,
                                            arity_of<Operator> > 2 ? operands[2] : 0);
    return operands + 1;
}

/// Reads what follows a `small_token` or a `number_token`.
constexpr std::int64_t read_literal(std::uint8_t token, byte_reader& code,
                                    const chunk_view& chunk) {
    return token == small_token ? static_cast<std::int8_t>(code.byte())
                                : static_cast<std::int64_t>(chunk.numbers[code.number()].first);
}

/// `at.payload(position)` supplies the pattern's constants.
template <class Tables, class Nodes>
[[gnu::noinline]] constexpr std::int64_t evaluate(const Nodes& at, const chunk_view& chunk,
                                                  std::size_t offset) {
    std::int64_t stack[expression_stack_size];
    std::int64_t* top = stack;
    byte_reader code(chunk.code + offset);
    for (std::uint8_t token = code.byte(); token != last_token; token = code.byte()) {
        if (token < first_operator) {
            *top++ =
                token == payload_token ? at.payload(code.byte()) : read_literal(token, code, chunk);
        } else {
            with_operator<Tables::summary.operators>(
                static_cast<operation_id>(token - first_operator),
                [&top](auto known) { top = apply_operator<known>(top); });
        }
    }
    return top == stack ? 0 : stack[0];
}

struct decoded_token {
    std::uint8_t code;
    std::int64_t value; ///< A literal, or a payload's position.
    std::size_t next;   ///< An offset.
};

constexpr decoded_token token_at(const chunk_view& chunk, std::size_t offset) {
    byte_reader code(chunk.code + offset);
    const std::uint8_t token = code.byte();
    std::int64_t value = 0;
    if (token == payload_token) value = code.byte();
    if (token == small_token || token == number_token) value = read_literal(token, code, chunk);
    return {token, value, static_cast<std::size_t>(code.where() - chunk.code)};
}

/// Whether an expression reads no payload.
constexpr bool is_constant(const chunk_view& chunk, std::size_t offset) {
    decoded_token token = token_at(chunk, offset);
    while (token.code != last_token && token.code != payload_token)
        token = token_at(chunk, token.next);
    return token.code == last_token;
}

} // namespace ctisel::inline v1::detail
