// A function as it was built: nodes in blocks, with variables in place of phis.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/ir/adaptor.hpp>
#include <ctisel/ir/builder/build_error.hpp>
#include <ctisel/support/containers.hpp>
#include <span>

namespace ctisel::inline v1::detail::builder {

inline constexpr std::uint32_t none = UINT32_MAX;

/// One of a `Storage`'s arrays, with the members that algorithms want.
template <class Storage, class Element, std::size_t PerItem = 1>
class array_in : public Storage::template array<Element, PerItem> {
public:
    constexpr std::uint32_t count() const { return static_cast<std::uint32_t>(this->size()); }
    constexpr Element& operator[](std::size_t position) { return this->data()[position]; }
    constexpr const Element& operator[](std::size_t position) const {
        return this->data()[position];
    }
    constexpr std::span<Element> all() { return {this->data(), this->size()}; }
    constexpr std::span<const Element> all() const { return {this->data(), this->size()}; }
    constexpr Element& last() { return this->data()[this->size() - 1]; }

    constexpr Element pop() {
        const std::size_t left = this->size() - 1;
        this->clear();
        this->keep(left);
        return this->data()[left];
    }
    /// There must be room, as there is for one element for each of another array's.
    constexpr void assign(std::size_t wanted, const Element& element) {
        this->clear();
        for (Element& each : std::span(this->try_reserve(wanted), wanted)) each = element;
        this->keep(wanted);
    }
};

/// A variable's value at the start of a block. Later it stands for the node in its `payload`, as a
/// redundant phi does.
inline constexpr auto alias = static_cast<operation_id>(0x7ffffffe);
/// It follows a node that has several results, and that node is its operand.
inline constexpr auto further_result = static_cast<operation_id>(0x7fffffff);

struct node {
    enum flag : std::uint8_t {
        is_needed = 1U << 0U,
        is_copied = 1U << 1U, ///< A constant, which is made again near each far user.
        has_more_results = 1U << 2U,
    };

    operation_id operation;
    type_id type;
    access_mode access;
    std::uint8_t flags;
    std::uint32_t operand_count;
    std::uint32_t block;
    std::uint32_t mark;
    /// The next node of whichever list it is in. Once it is written, its place in the IR.
    std::uint32_t link;
    std::int64_t payload; ///< Of a leaf; otherwise where the operands start.

    constexpr bool has(unsigned which) const { return (flags & which) != 0; }
    constexpr std::uint32_t target() const { return static_cast<std::uint32_t>(payload); }
};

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
struct draft {
    array_in<Storage, node> nodes;
    array_in<Storage, std::uint32_t, 3> operands;
    array_in<Storage, block> blocks;
    array_in<Storage, std::uint32_t, 2> edges;
    array_in<Storage, std::uint32_t> placed;
    array_in<Storage, variable> variables;
    array_in<Storage, assignment> assignments;
    std::uint32_t first_hoisted = 0; ///< It starts the list of leaves for the function's top.
    std::uint32_t mark = 0;          ///< For the nodes to come.
    bool has_marks = false;
    build_failure failure;

    /// These keep the first mistake. They return false or node 0, which a caller can pass on.
    [[gnu::cold, gnu::noinline]] constexpr bool
    fail(build_error cause, operation_id operation = operation_id::unknown) {
        if (is_sound()) failure = {cause, nodes.count(), operation, mark};
        return false;
    }
    [[gnu::cold]] constexpr std::uint32_t
    fail_to_make(build_error cause, operation_id operation = operation_id::unknown) {
        fail(cause, operation);
        return 0;
    }
    [[gnu::cold]] constexpr bool fail_at(build_error cause, std::uint32_t at) {
        const operation_id operation = nodes[at].operation;
        if (is_sound())
            failure = {cause, at, operation == alias ? operation_id::unknown : operation,
                       nodes[at].mark};
        return false;
    }
    constexpr bool is_sound() const { return failure.cause == build_error::none; }

    [[gnu::always_inline]] constexpr bool push(auto& array, const auto& element) {
        return array.try_push(element) || fail(build_error::too_large);
    }
    /// Returns the node's number.
    constexpr std::uint32_t push(const node& added) {
        return push(nodes, added) ? nodes.count() - 1 : 0;
    }

    [[gnu::always_inline]] constexpr std::span<std::uint32_t> operands_of(const node& user) {
        if (user.operand_count == 0) return {};
        return {operands.data() + user.payload, user.operand_count};
    }
    constexpr std::span<std::uint32_t> edges_of(std::uint32_t from) {
        return slice(edges.all(), blocks[from].edges);
    }
    constexpr std::uint32_t exit_of(std::uint32_t from) const { return blocks[from].nodes.end - 1; }

    /// The node that an alias stands for. The way there is shortened, as in union-find.
    constexpr std::uint32_t resolve(std::uint32_t value) {
        std::uint32_t found = value;
        while (nodes[found].operation == alias) found = nodes[found].target();
        while (value != found) {
            const std::uint32_t next = nodes[value].target();
            nodes[value].payload = found;
            value = next;
        }
        return found;
    }
};

} // namespace ctisel::inline v1::detail::builder
