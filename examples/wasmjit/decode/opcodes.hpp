// The operators. Those that differ only in their types and operation are rows of a table.
#pragma once

#include "decode/module.hpp"

#include <array>
#include <ctisel/ir.hpp>

namespace wasmjit {

using ctisel::operation_id;

/// The numbers are the binary format's, except that those after the prefix 0xfc move to 0xe0.
enum class opcode : std::uint8_t {
    // clang-format off
    unreachable = 0x00, nop, block, loop, if_then, if_else,
    end = 0x0b, br, br_if, br_table, function_return, call, call_indirect,
    drop = 0x1a, select,
    local_get = 0x20, local_set, local_tee, global_get, global_set,
    first_load = 0x28, first_store = 0x36, last_store = 0x3e, memory_size, memory_grow,
    i32_const, i64_const, f32_const, f64_const,
    first_numeric, last_numeric = 0xc4,
    first_saturating = 0xe0, last_saturating = 0xe7, memory_copy = 0xea, memory_fill,
    prefix = 0xfc,
    // clang-format on
};

enum class operator_shape : std::uint8_t {
    other, ///< Not in the table.
    load,
    store,
    unary,
    binary,
    zero_test,
    comparison,
    division,
    trapping_conversion,
    saturating_conversion,
};

struct operator_info {
    operation_id operation{};
    type_id input{};
    type_id output{};
    operator_shape shape{};
    std::uint8_t log2_bytes = 0; ///< Of a memory access.
};

extern const std::array<operator_info, 256> operator_table;

inline const operator_info& info_of(opcode code) {
    return operator_table[static_cast<std::uint8_t>(code)];
}

constexpr type_id constant_type(opcode code) {
    constexpr type_id types[] = {type_id::i32, type_id::i64, type_id::f32, type_id::f64};
    return types[static_cast<int>(code) - static_cast<int>(opcode::i32_const)];
}

/// An i32 is sign-extended, and an f32 zero-extended.
inline std::uint64_t read_constant_bits(reader& in, type_id type) {
    switch (type) {
    case type_id::i32: return static_cast<std::uint64_t>(in.signed_leb(32));
    case type_id::i64: return static_cast<std::uint64_t>(in.signed_leb(64));
    default: return in.little_endian(type == type_id::f32 ? 4 : 8);
    }
}

} // namespace wasmjit
