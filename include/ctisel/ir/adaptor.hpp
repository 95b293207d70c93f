// How the selector reads an IR in place. Only `ir_adaptor` is required; each further concept
// unlocks something.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <ctisel/dsl/operation_id.hpp>
#include <ctisel/dsl/value_types.hpp>

namespace ctisel::inline v1 {

/// `Ir::node` is a handle that is cheap to copy.
template <class Ir>
concept ir_adaptor = requires(const Ir& ir, typename Ir::node node, std::size_t position) {
    /// Every index is below this.
    { ir.size() } -> std::convertible_to<std::size_t>;
    /// Unique and dense. A node with several results owns that many consecutive indices.
    { ir.index(node) } -> std::convertible_to<std::size_t>;
    /// A range of the nodes to select, in order: statements, and values wanted in a register.
    ir.roots();
    { ir.operation(node) } -> std::same_as<operation_id>;
    /// The first result's type, or `type_id::none`.
    { ir.type(node) } -> std::same_as<type_id>;
    { ir.operand_count(node) } -> std::convertible_to<std::size_t>;
    /// The node that gives the operand, unless the IR is a `multi_result_ir`.
    ir.operand(node, position);
    /// The payload of a leaf: a constant's bits, or the number of a symbol, slot, label, argument
    /// or register.
    { ir.constant(node) } -> std::convertible_to<std::int64_t>;
};

/// Nodes may have several results, so `operand` gives an `Ir::value` that says which. An IR
/// that knows a value's own index outright can save time with `value_index(value)`.
template <class Ir>
concept multi_result_ir =
    ir_adaptor<Ir> &&
    requires(const Ir& ir, typename Ir::node node, typename Ir::value value, std::size_t position) {
        { ir.result_count(node) } -> std::convertible_to<std::size_t>;
        { ir.result_type(node, position) } -> std::same_as<type_id>;
        { ir.definition(value) } -> std::convertible_to<typename Ir::node>;
        { ir.result_number(value) } -> std::convertible_to<std::size_t>;
    };

/// The IR lists all of its nodes in program order, operands before their users except for a
/// phi's. Nodes with effects are then selected whether or not a root leads to them, and since
/// every use can be counted and placed, they may be folded. In a `multi_result_ir`, a node may
/// fill several consecutive positions.
template <class Ir>
concept ordered_ir = ir_adaptor<Ir> && requires(const Ir& ir, std::size_t position) {
    { ir.node_count() } -> std::convertible_to<std::size_t>;
    { ir.node_at(position) } -> std::convertible_to<typename Ir::node>;
};

/// Indices count up in program order, and each belongs to a node or to one of its further results.
/// `node_with_index` is asked only for a node's own. The selector then walks its own memory, and
/// not the IR.
template <class Ir>
concept sequential_ir = ordered_ir<Ir> && requires(const Ir& ir, std::size_t index) {
    { ir.node_with_index(index) } -> std::convertible_to<typename Ir::node>;
};

/// The IR promises that each node has the operands and results that its operation declares, that
/// only a phi uses a later node, and that constants are sign-extended, with an `i1` as 0 or 1. The
/// selector then does not check these again.
template <class Ir>
concept verified_ir = sequential_ir<Ir> && Ir::is_verified;

/// What a function may have. It may say too much, but never too little.
struct ir_summary {
    std::uint32_t bits = 0;

    /// A type of the user's own shares a bit with some other, which only says too much.
    constexpr void add(type_id type) { bits |= 1U << static_cast<unsigned>(type) % 32; }
    /// For a product, a quotient or a remainder with a constant operand. No value has this type.
    constexpr void add_constant_factor() { add(type_id::label); }
    constexpr bool shares_any(ir_summary other) const { return (bits & other.bits) != 0; }
};

/// `compile` then need not look at each node to see that it has nothing to legalise.
template <class Ir>
concept summarized_ir = requires(const Ir& ir) {
    { ir.summary() } -> std::convertible_to<ir_summary>;
};

/// Nodes lie in blocks, each of them one run of the order, numbered as labels number them.
template <class Ir>
concept control_flow_ir = ordered_ir<Ir> && requires(const Ir& ir, typename Ir::node node) {
    { ir.block(node) } -> std::convertible_to<std::uint32_t>;
};

/// Stands for the start of the function, and for no block.
inline constexpr std::uint32_t no_block = 0xffffffff;

/// Some blocks have no node, and fall into the next one. `empty_block_after` gives the one that
/// comes directly after a block, or `no_block` if the next block has nodes or there is none.
template <class Ir>
concept empty_block_ir = control_flow_ir<Ir> && requires(const Ir& ir, std::uint32_t block) {
    { ir.empty_block_after(block) } -> std::convertible_to<std::uint32_t>;
};

enum class access_mode : std::uint8_t {
    plain,
    /// May trap: it is emitted even if unused, and in order with other traps.
    trapping,
    /// Like a side effect, and folded only by rules that say `folds_volatile`.
    is_volatile,
};

/// The IR says more about its loads and stores. Without this, all are plain.
template <class Ir>
concept access_mode_ir = ir_adaptor<Ir> && requires(const Ir& ir, typename Ir::node node) {
    { ir.access(node) } -> std::same_as<access_mode>;
};

/// Each node carries a number of the user's, or 0, and `compile` maps the code back to those.
template <class Ir>
concept marked_ir = ordered_ir<Ir> && requires(const Ir& ir, typename Ir::node node) {
    { ir.mark(node) } -> std::convertible_to<std::uint32_t>;
};

namespace detail {

template <class Ir>
constexpr typename Ir::node operand_node(const Ir& ir, typename Ir::node user,
                                         std::size_t position) {
    if constexpr (multi_result_ir<Ir>) {
        return ir.definition(ir.operand(user, position));
    } else {
        return ir.operand(user, position);
    }
}

template <class Ir>
[[gnu::always_inline]] constexpr std::size_t result_count(const Ir& ir, typename Ir::node of) {
    if constexpr (multi_result_ir<Ir>) {
        return ir.result_count(of);
    } else {
        return ir.type(of) == type_id::none ? 0 : 1;
    }
}

template <class Ir>
constexpr type_id result_type(const Ir& ir, typename Ir::node of,
                              [[maybe_unused]] std::size_t position) {
    if constexpr (multi_result_ir<Ir>) {
        if (position != 0) return ir.result_type(of, position);
    }
    return ir.type(of);
}

template <class Ir>
constexpr bool has_marks([[maybe_unused]] const Ir& ir) {
    if constexpr (requires { ir.has_marks(); }) {
        return marked_ir<Ir> && ir.has_marks();
    } else {
        return marked_ir<Ir>;
    }
}

} // namespace detail
} // namespace ctisel::inline v1
