// The IR of one expression. It has no blocks, and no node has several results, so the selector
// leaves out all that it has for those.
#pragma once

#include <ctisel/ir.hpp>
#include <span>

namespace bare_metal {

inline constexpr std::size_t most_nodes = 48;

class graph {
public:
    enum class node : std::uint8_t {};

    node leaf(ctisel::operation_id operation, std::int32_t payload) {
        return push({operation, payload, ctisel::type_id::i32, 0, {}});
    }
    node make(ctisel::operation_id operation, ctisel::type_id type,
              std::same_as<node> auto... operands) {
        return push({operation, 0, type, sizeof...(operands), {operands...}});
    }

    // The selector reads these.
    bool overflowed() const { return overflowed_; }
    std::size_t size() const { return size_; }
    static std::size_t index(node of) { return static_cast<std::size_t>(of); }
    static std::span<const node> roots() { return {}; }
    ctisel::operation_id operation(node of) const { return entries_[index(of)].operation; }
    ctisel::type_id type(node of) const { return entries_[index(of)].type; }
    std::size_t operand_count(node of) const { return entries_[index(of)].operand_count; }
    node operand(node of, std::size_t position) const {
        return entries_[index(of)].operands[position];
    }
    std::int64_t constant(node of) const { return entries_[index(of)].payload; }
    std::size_t node_count() const { return size_; }
    static node node_at(std::size_t position) { return static_cast<node>(position); }

private:
    struct entry {
        ctisel::operation_id operation;
        std::int32_t payload;
        ctisel::type_id type;
        std::uint8_t operand_count;
        node operands[2];
    };

    node push(const entry& added) {
        overflowed_ = size_ == most_nodes;
        if (!overflowed_) entries_[size_++] = added;
        return node_at(size_ - 1);
    }

    std::size_t size_ = 0;
    bool overflowed_ = false;
    entry entries_[most_nodes]{};
};

} // namespace bare_metal
