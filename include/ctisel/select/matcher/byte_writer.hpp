// Writes a chunk's bytes and numbers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/model/integer_operations.hpp>
#include <ctisel/select/matcher/bytecode.hpp>
#include <ctisel/support/containers.hpp>

namespace ctisel::inline v1::detail {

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
        bytes[size++ % capacity] = static_cast<std::uint8_t>(value >= 0x80 ? value | 0x80U : value);
        if (value >= 0x80) number(value >> 7U);
    }
    constexpr void two_bytes(std::size_t value) {
        bytes[size % capacity] = static_cast<std::uint8_t>(value);
        bytes[(size + 1) % capacity] = static_cast<std::uint8_t>(value >> 8U);
        size += 2;
    }
    /// Puts two bytes in a place that was left for them.
    constexpr void fill(std::size_t at, std::size_t value) {
        bytes[at % capacity] = static_cast<std::uint8_t>(value);
        bytes[(at + 1) % capacity] = static_cast<std::uint8_t>(value >> 8U);
    }

    /// Puts the size of all that follows it into a place of `width` bytes.
    constexpr void fill_size(std::size_t at, std::size_t width) {
        std::size_t rest = size - at - width;
        for (; width != 1; --width, rest >>= 7U)
            bytes[at++ % capacity] = static_cast<std::uint8_t>(rest | 0x80U);
        bytes[at % capacity] = static_cast<std::uint8_t>(rest);
    }

    constexpr std::size_t index_of(number_pair pair) {
        return numbers.add(mix(pair.first, pair.second), pair);
    }

    /// Takes back what was written since `start` if the chunk has it already. Returns its offset.
    constexpr std::size_t share(std::size_t start) {
        std::uint64_t key = 0xcbf29ce484222325U;
        std::size_t at = start;
        for (const std::size_t end = size < capacity ? size : start; at + 3 < end; at += 4)
            key = (key ^ key >> 32U ^
                   (std::uint64_t{bytes[at]} << 24U |
                    static_cast<unsigned>(bytes[at + 1] << 16U | bytes[at + 2] << 8U |
                                          bytes[at + 3]))) *
                  0x9e3779b97f4a7c15U;
        for (; at < size; ++at) key = (key ^ bytes[at % capacity]) * 0x100000001b3U;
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
