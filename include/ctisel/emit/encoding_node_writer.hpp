// Writes the nodes of the compact encoder's byte-code. Constants are folded, and nodes are
// hash-consed: each is written after its children, and taken back if it exists already.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <ctisel/emit/encoding_code.hpp>
#include <ctisel/model/expressions.hpp>
#include <ctisel/support/containers.hpp>

namespace ctisel::inline v1::detail {

/// Each chunk is compiled in one constant evaluation, whose steps are limited.
inline constexpr std::size_t instructions_per_encoding_chunk = 64;
inline constexpr std::size_t max_encoding_nodes = 4096;
/// Links reach this many bytes. Past that, writing wraps around and the chunk is too large.
inline constexpr std::size_t encoding_capacity = variable_links << 8U;

/// A chunk goes on from the one before it while that leaves ample room, so that they share nodes.
struct encoding_chunk {
    keyed_list<std::uint16_t, max_encoding_nodes> nodes;
    /// What terms have been compiled to. Once it is full, they are merely compiled again.
    keyed_list<std::uint16_t, max_encoding_nodes> compiled;
    std::uint8_t bytes[encoding_capacity];
    std::size_t size;
    bounded_list<std::uint16_t, instructions_per_encoding_chunk> bodies;
    keyed_list<const term*, 255> relocated_units;
    operator_set operators;
    encoding_node_set kinds;
    bool has_padding;
    bool is_too_large;
    bool continues; ///< Its bytes start with those of the chunk before it.
};

class encoding_node_writer {
protected:
    using offset = std::uint16_t;
    using children = bounded_list<offset, 255>;

    encoding_chunk& chunk_;
    std::size_t size_;
    std::size_t work_ = 0;
    std::uint64_t key_ = 0; ///< A hash of the node that is being written.

    constexpr explicit encoding_node_writer(encoding_chunk& chunk)
        : chunk_(chunk), size_(chunk.size) {}

    constexpr void put(std::uint64_t byte) {
        chunk_.bytes[size_++ % encoding_capacity] = static_cast<std::uint8_t>(byte);
        key_ = (key_ ^ (byte & 0xffU)) * 0x100000001b3U;
    }
    constexpr void put_child(offset child) {
        chunk_.bytes[size_++ % encoding_capacity] = static_cast<std::uint8_t>(child);
        chunk_.bytes[size_++ % encoding_capacity] = static_cast<std::uint8_t>(child >> 8U);
        key_ = (key_ ^ key_ >> 32U ^ child) * 0x9e3779b97f4a7c15U;
    }
    constexpr void put_list(const children& all) {
        if (all.overflowed) chunk_.is_too_large = true;
        put(all.size);
        for (std::size_t i = 0; i < all.size; ++i) put_child(all.items[i]);
    }
    constexpr offset start() {
        key_ = 0xcbf29ce484222325U;
        return static_cast<offset>(size_);
    }
    constexpr offset start(encoding_node kind, auto... bytes) {
        const offset at = start();
        if (kind < encoding_node::first_operation)
            chunk_.kinds.low |= 1U << static_cast<unsigned>(kind);
        put(static_cast<std::uint64_t>(kind));
        (put(static_cast<std::uint64_t>(bytes)), ...);
        return at;
    }
    constexpr offset share(offset at, std::same_as<offset> auto... last_children) {
        (put_child(last_children), ...);
        if (size_ > encoding_capacity) return zero;
        work_ += size_ - at;
        const std::size_t position = chunk_.nodes.add(key_ ^ key_ >> 32U, at);
        const offset first = chunk_.nodes.items[position];
        if (first != at) size_ = at;
        return first;
    }
    constexpr offset with_list(offset at, const children& all) {
        put_list(all);
        return share(at);
    }

    static constexpr offset zero = number_links << 8U;
    static constexpr offset variable(std::size_t index) {
        return static_cast<offset>(variable_links << 8U | index);
    }
    constexpr bool is_constant(offset link) const {
        return link >= zero ||
               (link < size_ && size_ <= encoding_capacity &&
                chunk_.bytes[link] == static_cast<std::uint8_t>(encoding_node::literal));
    }
    constexpr std::int64_t constant_at(offset link) const {
        return link >= zero ? link - zero : read_literal(chunk_.bytes + link);
    }

    constexpr offset constant(std::int64_t value) {
        if (value >= 0 && value <= 0xff) return static_cast<offset>(zero + value);
        unsigned width = 1;
        while (sign_extend(value, 8 * width) != value) ++width;
        const offset at = start(encoding_node::literal, width);
        for (unsigned i = 0; i < width; ++i) put(static_cast<std::uint64_t>(value) >> (8 * i));
        return share(at);
    }

    constexpr offset apply(operation_id id, offset left, offset right) {
        if (is_constant(left) && is_constant(right))
            return constant(apply_to_immediates(id, constant_at(left), constant_at(right), 0));
        if ((id == operation_id::bit_or || id == operation_id::add) &&
            (left == zero || right == zero))
            return left == zero ? right : left;
        chunk_.operators |= operator_set::of(id);
        return share(
            start(static_cast<encoding_node>(static_cast<unsigned>(encoding_node::first_operation) +
                                             static_cast<unsigned>(id))),
            left, right);
    }

    constexpr offset in_sequence(const children& all) {
        return all.size == 1   ? all[0]
               : all.size == 0 ? zero
                               : with_list(start(encoding_node::sequence), all);
    }
};

} // namespace ctisel::inline v1::detail
