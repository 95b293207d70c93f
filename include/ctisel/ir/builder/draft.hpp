// A function as it was built: nodes in blocks, with variables in place of phis.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/ir/builder/function_ir.hpp>
#include <ctisel/support/containers.hpp>
#include <span>
#include <utility>

namespace ctisel::inline v1::detail::builder {

/// A label's number is its block's. Every branch ends a block, and the last node of a block that
/// has ended is its exit.
struct block {
    index_range nodes;
    index_range assignments;
    index_range edges;          ///< A branch's first edge is the one that it takes.
    std::uint32_t place;        ///< Its position among the placed blocks, or `none`.
    std::uint8_t unlikely_edge; ///< A position among its edges, or `absent`.
    bool has_ended;
    bool is_address_taken;
};
inline constexpr std::uint32_t entry_block = 0;
/// It is never placed. Nodes that follow an exit, with no label between, belong to it.
inline constexpr std::uint32_t dead_block = 1;

/// What a draft starts with. Copying these is quicker than clearing memory, in a build for size.
inline constexpr block open_entry{{1, 1}, {}, {}, 0, absent, false, false};
inline constexpr node typeless_node{};

struct variable {
    type_id type;
    std::uint32_t value;      ///< What it holds now, if `run` is the current one.
    std::uint32_t run;        ///< A run lasts from one placed label to the next.
    std::uint32_t assignment; ///< Its latest, or `none`.
    std::uint32_t assignment_count;
    std::uint32_t first_read; ///< It starts a list of `alias` nodes.
};

/// What a block leaves in a variable.
struct assignment {
    std::uint32_t variable;
    std::uint32_t value;
};

/// Node 0 and variable 0 have no type. They stand for what a mistake left unmade, and end lists.
template <class Storage>
struct draft : basic_function_ir<Storage> {
    array_in<Storage, block> blocks;
    array_in<Storage, std::uint32_t, 2> edges;
    array_in<Storage, std::uint32_t> placed;
    array_in<Storage, variable> variables;
    array_in<Storage, assignment> assignments;
    std::uint32_t first_hoisted = 0; ///< It starts the list of leaves for the function's top.
    /// It starts the list of the nodes that have an operand from before a label.
    std::uint32_t first_far_user = 0;
    bool keeps_operands = false; ///< A node is needed as soon as another uses it.
    bool has_unlikely_edges = false;
    bool has_stray_nodes = false; ///< Some belong to the dead block.

    constexpr auto& nodes() { return this->nodes_; }
    constexpr const auto& nodes() const { return this->nodes_; }
    constexpr auto& extra_operands() { return this->operands_; }
    constexpr auto& order() { return this->order_; }

    /// Leaves only node 0, and the open entry block.
    constexpr void clear(function_type type) {
        const auto clear_each = [](auto&... arrays) { (arrays.clear(), ...); };
        clear_each(nodes(), order(), this->operands_, this->marks_, this->types_, this->slots_,
                   this->cold_blocks_, blocks, edges, placed, variables, assignments);
        this->failure_ = {};
        this->summary_ = {};
        first_hoisted = first_far_user = 0;
        has_unlikely_edges = has_stray_nodes = false;
        push(typeless_node);
        push(blocks, open_entry);
        for (const type_id each : type.parameters) push(this->types_, each);
        this->parameter_count_ = this->types_.size();
        for (const type_id each : type.results) push(this->types_, each);
    }
    /// Any nodes after the end of the last placed block are strays.
    constexpr void note_stray_nodes() {
        has_stray_nodes |= blocks[placed.last()].nodes.end != nodes().size();
    }
    constexpr std::uint32_t add_slot(frame_slot_shape shape) {
        push(this->slots_, shape);
        return this->slots_.count() - 1;
    }
    constexpr void add_cold_block(std::uint32_t label) { push(this->cold_blocks_, label); }
    /// For the nodes to come.
    constexpr void set_mark(std::uint32_t number) {
        if (this->has_marks() && this->marks_.last().first == nodes().size()) this->marks_.pop();
        push(this->marks_, mark_run{nodes().count(), number});
    }

    /// These keep the first mistake. They return false or node 0, which a caller can pass on.
    [[gnu::cold, gnu::noinline]] constexpr bool
    fail(build_error cause, operation_id operation = operation_id::unknown) {
        if (is_sound())
            this->failure_ = {cause, nodes().count(), operation, this->mark_of(nodes().size())};
        return false;
    }
    [[gnu::cold]] constexpr std::uint32_t
    fail_to_make(build_error cause, operation_id operation = operation_id::unknown) {
        fail(cause, operation);
        return 0;
    }
    [[gnu::cold]] constexpr bool fail_at(build_error cause, std::uint32_t at) {
        const operation_id operation = nodes()[at].operation;
        if (is_sound())
            this->failure_ = {cause, at, operation == alias ? operation_id::unknown : operation,
                              this->mark_of(at)};
        return false;
    }
    constexpr bool is_sound() const { return this->failure_.cause == build_error::none; }

    [[gnu::always_inline]] constexpr bool push(auto& array, const auto& element) {
        return array.try_push(element) || fail(build_error::too_large);
    }
    /// For `push_reserved`. Few values are at hand before their work, so few are saved to grow.
    [[gnu::always_inline]] constexpr bool reserve(auto& array, std::size_t more = 1) {
        const auto* const room = array.try_reserve(more);
        return !Storage::can_overflow || room != nullptr || fail(build_error::too_large);
    }
    /// Returns the node's number.
    [[gnu::always_inline]] constexpr std::uint32_t push(const node& added) {
        const std::uint32_t number = nodes().count();
        return push(nodes(), added) ? number : 0;
    }

    constexpr std::span<std::uint32_t> operands_of(node& user) {
        const bool are_own = user.operand_count <= node::most_own_operands;
        return {are_own ? user.words : this->operands_.data() + user.words[0], user.operand_count};
    }
    /// Where to write a node's operands, or null if there is no room.
    [[gnu::always_inline]] constexpr std::uint32_t* make_room(node& user, std::size_t count) {
        std::uint32_t* room = user.words;
        if (count > node::most_own_operands) {
            room = this->operands_.try_reserve(count);
            if (Storage::can_overflow && room == nullptr)
                return fail(build_error::too_large), nullptr;
            user.words[0] = this->operands_.count();
            user.add(node::is_unusual);
            this->operands_.keep(count);
        }
        user.operand_count = static_cast<std::uint32_t>(count);
        return room;
    }
    constexpr std::span<std::uint32_t> edges_of(std::uint32_t from) {
        return slice(edges.all(), blocks[from].edges);
    }
    constexpr std::uint32_t exit_of(std::uint32_t from) const { return blocks[from].nodes.end - 1; }

    /// The node that an alias stands for. The way there is shortened, as in union-find.
    constexpr std::uint32_t resolve(std::uint32_t value) {
        if (nodes()[value].operation != alias) return value;
        std::uint32_t found = nodes()[value].target();
        if (nodes()[found].operation != alias) return found;
        while (nodes()[found].operation == alias) found = nodes()[found].target();
        while (value != found) value = std::exchange(nodes()[value].target(), found);
        return found;
    }
};

} // namespace ctisel::inline v1::detail::builder
