// The IR of one expression. It has no blocks, and no node has several results, so ctisel leaves out
// all that it has for those.
#pragma once

#include <ctisel/ir.hpp>
#include <span>

namespace bare_metal {

inline constexpr std::size_t most_nodes = 48;

/// Zeroed memory is an empty one.
class graph {
public:
    enum class node : std::uint8_t {};

    node leaf(ctisel::operation_id operation, std::int32_t payload) {
        return push(operation, ctisel::type_id::i32, 0, payload);
    }
    node make(ctisel::operation_id operation, ctisel::type_id type, node only) {
        return push(operation, type, 1, narrow(only));
    }
    node make(ctisel::operation_id operation, ctisel::type_id type, node left, node right) {
        return push(operation, type, 2, narrow(left) | narrow(right) << 8);
    }

    // The selector reads these.
    bool overflowed() const { return overflowed_; }
    std::size_t size() const { return size_; }
    static std::size_t index(node of) { return static_cast<std::size_t>(of); }
    static std::span<const node> roots() { return {}; }
    ctisel::operation_id operation(node of) const {
        return ctisel::operation_id{kinds_[index(of)].operation};
    }
    ctisel::type_id type(node of) const { return ctisel::type_id{kinds_[index(of)].type}; }
    std::size_t operand_count(node of) const { return kinds_[index(of)].operand_count; }
    node operand(node of, std::size_t position) const {
        return node{narrow(payloads_[index(of)] >> (8 * position))};
    }
    std::int64_t constant(node of) const { return payloads_[index(of)]; }
    std::size_t node_count() const { return size_; }
    static node node_at(std::size_t position) { return static_cast<node>(position); }

private:
    struct kind {
        std::uint8_t operation;
        std::uint8_t type : 4;
        std::uint8_t operand_count : 4;
    };

    static std::uint8_t narrow(auto number) { return static_cast<std::uint8_t>(number); }

    node push(ctisel::operation_id operation, ctisel::type_id type, unsigned count,
              std::int32_t payload) {
        overflowed_ = size_ == most_nodes;
        if (!overflowed_) {
            kinds_[size_] = {narrow(operation), narrow(narrow(type) & 15U), narrow(count & 15U)};
            payloads_[size_++] = payload;
        }
        return node_at(size_ - 1U);
    }

    std::int32_t payloads_[most_nodes]; ///< A leaf's own, or else a byte for each operand.
    kind kinds_[most_nodes];
    std::uint8_t size_;
    bool overflowed_;
};

} // namespace bare_metal
