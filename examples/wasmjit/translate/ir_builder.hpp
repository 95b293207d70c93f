// Builds one function's IR: nodes, blocks, conditions, traps and the context.
#pragma once

#include "decode/limits.hpp"
#include "translate/ir.hpp"

#include <array>

namespace wasmjit {

/// A comparison that is not in the IR yet. Each user emits it right where it is needed, in the
/// sense that it needs, and it only becomes an integer if the program asks for one.
struct condition {
    operation_id comparison{};
    value left{};
    value right{};
    bool negated = false; ///< Only for orderings of floats, which have no opposite operation.

    condition operator!() const;
};

class ir_builder {
public:
    ir_builder(const target_traits& target, const context_layout& layout)
        : target_(target), layout_(layout) {}

    const target_traits& target() const { return target_; }
    const context_layout& layout() const { return layout_; }
    ir_graph& graph() { return graph_; }

    void begin_function();
    /// Adds the trap stubs, which are cold, after everything else.
    void end_function();

    value make(operation_id operation, type_id type, std::same_as<value> auto... operands) {
        const std::array<value, sizeof...(operands)> list{use(operands)...};
        return graph_.add(operation, type, list);
    }
    /// An operation whose result has the type of its operands.
    value binary(operation_id operation, value left, value right) {
        return make(operation, graph_.type(left), left, right);
    }
    /// An i32 is sign-extended, and an f32 zero-extended.
    value constant(type_id type, std::int64_t bits) {
        return graph_.leaf(operation_id::constant, type, bits);
    }
    value constant_like(value model, std::int64_t bits) {
        return constant(graph_.type(model), bits);
    }
    bool is_constant(value node) const { return graph_.operation(node) == operation_id::constant; }

    /// Constants are copied to where they are used, so that none holds a register across a call
    /// or between blocks. It follows that a constant need not dominate its users.
    value use(value node) {
        if (ir_graph::index(node) >= nearby_ || !is_constant(node) || node == zero_) return node;
        return constant_like(node, graph_.constant(node));
    }
    /// Whether no call or start of a block has come since the node.
    bool is_nearby(value node) const { return ir_graph::index(node) >= nearby_; }
    /// Makes `use` copy every constant so far.
    void forget_constants() { nearby_ = graph_.size(); }

    // Conditions.
    condition is_nonzero(value integer) {
        const bool is_narrow = graph_.type(integer) == type_id::i32;
        return {operation_id::ne, integer, is_narrow ? zero_ : constant_like(integer, 0)};
    }
    value as_integer(const condition& test);
    value select(const condition& test, value if_true, value if_false);

    // Control flow.
    std::uint32_t new_block() {
        labels_.push_back(base_);
        return graph_.new_block();
    }
    value label(std::uint32_t block) {
        if (labels_[block] == base_) labels_[block] = graph_.label(block);
        return labels_[block];
    }
    std::uint32_t current_block() const { return block_; }
    void begin_block(std::uint32_t block);
    /// Ends the block. It falls through if `block` is the next to begin.
    void jump(std::uint32_t block) { pending_jump_ = block; }
    /// Goes to `taken` or else on to a new block.
    void branch(const condition& test, std::uint32_t taken);
    void trap(trap_kind kind) { jump(trap_block(kind)); }
    /// A side exit: the block goes on.
    void trap_if(const condition& test, trap_kind kind);

    // Calls. The back end passes one result; any others go through the exchange area.
    value function_address(std::uint32_t function) {
        return graph_.leaf(operation_id::symbol, target_.pointer, function);
    }
    value call(value callee, std::span<const value> arguments, type_span results);
    value call_host(field routine, std::span<const value> arguments, type_span results);
    void return_values(std::span<const value> results);

    // Addresses.
    value base() const { return base_; }
    /// An i32, taken as unsigned, in the pointer's type.
    value widen(value index);
    value pointer_constant(std::int64_t bits);
    value displace(value address, std::int64_t offset) {
        return offset == 0 ? address : binary(operation_id::add, address, pointer_constant(offset));
    }
    value load(type_id type, value address) { return make(operation_id::load, type, address); }
    void store(value address, value stored) {
        make(operation_id::store, type_id::none, address, stored);
    }
    value load_context(type_id type, std::int64_t offset) {
        return load(type, displace(base(), offset));
    }
    void store_context(std::int64_t offset, value stored) {
        store(displace(base(), offset), stored);
    }

private:
    static constexpr std::uint32_t no_block = UINT32_MAX;

    void flush_jump();
    /// The i1 of a comparison, leaving `negated` to the caller.
    value compare(const condition& test) {
        return make(test.comparison, type_id::i1, test.left, test.right);
    }
    std::uint32_t trap_block(trap_kind kind);

    target_traits target_;
    context_layout layout_;
    ir_graph graph_;
    std::uint32_t block_ = 0;
    std::uint32_t pending_jump_ = no_block;
    std::size_t first_node_ = 0; ///< Of the block.
    bool is_only_fallen_into_ = false;
    std::size_t nearby_ = 0; ///< The first node since the latest call or start of a block.
    std::array<std::uint32_t, trap_kind_count> trap_blocks_{}; ///< 0 until needed.
    /// Of a call: the callee, the context and the arguments.
    std::array<value, limits::arity + 2> operands_{};

    // Selection takes time for each node, so the commonest leaves are made once.
    value base_{};
    value zero_{};              ///< An i32 to compare with.
    std::vector<value> labels_; ///< By block; `base_` until one is needed.
};

} // namespace wasmjit
