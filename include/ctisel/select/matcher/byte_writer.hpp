// Writes a chunk's bytes and numbers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/model/integer_operations.hpp>
#include <ctisel/select/matcher/bytecode.hpp>
#include <ctisel/support/containers.hpp>

namespace ctisel::inline v1::detail {

struct size_field {
    std::size_t at;
    std::size_t width;
};

struct byte_writer {
    /// Offsets within a chunk take two bytes. Past this size, writing wraps around and the chunk is
    /// invalid.
    static constexpr std::size_t capacity = 0x10000;

    std::uint8_t bytes[capacity];
    std::size_t size;
    keyed_list<number_pair, 4096> numbers;
    keyed_list<std::size_t, 4096> shared_runs;
    /// The selector has code only for the operators that some expression uses.
    operator_set operators;

    constexpr bool overflowed() const {
        return size >= capacity || numbers.overflowed || shared_runs.overflowed;
    }

    constexpr void byte(std::uint64_t value) {
        bytes[size++ % capacity] = static_cast<std::uint8_t>(value);
    }
    constexpr void number(std::size_t value) {
        for (; value >= 0x80; value >>= 7U) byte(value | 0x80U);
        bytes[size++ % capacity] = static_cast<std::uint8_t>(value);
    }
    /// Returns where, so that `fill` can put in a value that is known only later.
    constexpr std::size_t two_bytes(std::size_t value = 0) {
        fill(size, value);
        size += 2;
        return size - 2;
    }
    constexpr void fill(std::size_t at, std::size_t value) {
        bytes[at % capacity] = static_cast<std::uint8_t>(value);
        bytes[(at + 1) % capacity] = static_cast<std::uint8_t>(value >> 8U);
    }

    /// Leaves room for the size of what follows, which is at most `bound`.
    constexpr size_field begin_sized(std::size_t bound) {
        const size_field field{size, bound < 0x80 ? 1U : bound < 0x4000 ? 2U : 3U};
        size += field.width;
        return field;
    }
    constexpr void end_sized(size_field field) {
        std::size_t rest = size - field.at - field.width;
        for (std::size_t i = 0; i != field.width; ++i, rest >>= 7U)
            bytes[(field.at + i) % capacity] =
                static_cast<std::uint8_t>(i + 1 == field.width ? rest : rest | 0x80U);
    }

    constexpr std::size_t index_of(number_pair pair) {
        return numbers.add(mix(mix(0, pair.first), pair.second), pair);
    }

    /// Takes back what was written since `start` if the chunk has it already. Returns its offset.
    constexpr std::size_t share(std::size_t start) {
        std::uint64_t key = 0xcbf29ce484222325U;
        for (std::size_t at = start; at < size; ++at)
            key = (key ^ bytes[at % capacity]) * 0x100000001b3U;
        // This is a separate statement, since GCC 12 would read the array as it was before the
        // call.
        const std::size_t number = shared_runs.add(key, start);
        const std::size_t offset = shared_runs.items[number];
        if (offset != start && size < capacity) size = start;
        return offset;
    }

    // The tokens of expressions.

    constexpr void literal(std::int64_t value) {
        const auto bits = static_cast<std::uint64_t>(value);
        if (value >= INT8_MIN && value <= INT8_MAX) {
            byte(small_token);
            byte(bits);
        } else {
            byte(number_token);
            number(index_of({bits, 0}));
        }
    }
    constexpr void payload(std::size_t position) {
        byte(payload_token);
        byte(position);
    }
    constexpr void apply(operation_id operation) {
        operators |= operator_set::of(operation);
        byte(first_operator + static_cast<unsigned>(operation));
    }
    /// Returns the expression's offset.
    constexpr std::size_t end_expression(std::size_t start) {
        byte(last_token);
        return share(start);
    }
};

} // namespace ctisel::inline v1::detail
