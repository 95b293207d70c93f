// A ready-made IR with a builder. It satisfies every adaptor concept.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <ctisel/dsl/operations.hpp>
#include <ctisel/ir/adaptor.hpp>
#include <ctisel/ir/block_order.hpp>
#include <ctisel/model/identity.hpp>
#include <ctisel/support/bits.hpp>
#include <ctisel/support/prefetch.hpp>
#include <ctisel/support/storage.hpp>
#include <span>

namespace ctisel::inline v1 {

/// A node of a `basic_dag`, standing for its first result.
enum class dag_value : std::uint32_t {};

/// Nodes are in program order as they are added. A node with several results is followed by one
/// entry for each further result.
template <class Storage>
class basic_dag : public Storage {
public:
    using node = dag_value;
    using value = dag_value;

    basic_dag() = default;
    /// Copies an IR that numbers its nodes as a DAG does, such as a finished function.
    template <sequential_ir Ir>
        requires(multi_result_ir<Ir> && control_flow_ir<Ir> && access_mode_ir<Ir> &&
                 !empty_block_ir<Ir>)
    constexpr explicit basic_dag(const Ir& other) {
        for (std::size_t next = 0; next != other.size();) {
            const typename Ir::node from = other.node_with_index(next++);
            begin_block(other.block(from));
            if (other.block(from) >= block_count_) block_count_ = other.block(from) + 1;
            if (const std::size_t count = other.operand_count(from); count == 0) {
                leaf(other.operation(from), other.type(from), other.constant(from));
            } else {
                entry made{other.operation(from), other.type(from), other.access(from)};
                give_operands(made, count, [&](std::size_t i) {
                    return static_cast<value>(other.value_index(other.operand(from, i)));
                });
                push(made);
            }
            for (std::size_t i = 1; i < other.result_count(from); ++i, ++next)
                add_result(other.result_type(from, i));
        }
    }

    // Building.

    /// `make<op::add>(a, b)`. The type is the one that the signature gives for these operands.
    template <template <class...> class Operation>
    constexpr value make(std::same_as<value> auto... operands) {
        return make_typed<Operation, void>(operands...);
    }

    /// `make<op::load, i32>(p)`, for when the operands do not settle the (first) result's type.
    template <template <class...> class Operation, class Type>
    constexpr value make(std::same_as<value> auto... operands) {
        return make_typed<Operation, Type>(operands...);
    }

    template <class Type>
    constexpr value constant(std::int64_t bits) {
        return leaf(operation_id::constant, type_id_of<Type>, bits);
    }
    /// `constant<f64>(2.5)` is that number, while an integer gives the bits.
    template <class Type>
        requires(detail::type_model_of<Type>.kind == type_kind::floating)
    constexpr value constant(std::floating_point auto number) {
        constexpr unsigned bits = detail::type_model_of<Type>.bits;
        static_assert(bits == 32 || bits == 64, "ctisel[type-contradiction]: only a float of 32 or "
                                                "64 bits is made from a number; give its bits");
        return constant<Type>(detail::float_bits(number, bits));
    }
    template <class Type>
    constexpr value argument(std::uint32_t position) {
        return leaf(operation_id::argument, type_id_of<Type>, position);
    }
    template <class Pointer>
    constexpr value symbol(std::uint32_t number) {
        return leaf(operation_id::symbol, type_id_of<Pointer>, number);
    }
    template <class Pointer>
    constexpr value frame_slot(std::uint32_t number) {
        return leaf(operation_id::frame_slot, type_id_of<Pointer>, number);
    }
    constexpr value label(std::uint32_t block) {
        return leaf(operation_id::label, type_id::label, block);
    }

    /// The general forms, for operations and types that are known only at run time.
    constexpr value leaf(operation_id operation, type_id type, std::int64_t payload) {
        if (operation == operation_id::label) order_.name(static_cast<std::uint32_t>(payload));
        return push({.operation = operation,
                     .type = type,
                     .words{static_cast<std::uint32_t>(payload),
                            static_cast<std::uint32_t>(payload >> 32U)}});
    }
    constexpr value leaf(operation_id operation, type_id type, std::floating_point auto number) {
        if (type != type_id::f32 && type != type_id::f64)
            return leaf(operation, type, static_cast<std::int64_t>(number));
        return leaf(operation, type, detail::float_bits(number, type == type_id::f32 ? 32 : 64));
    }
    constexpr value add(operation_id operation, type_id type, std::span<const value> operands,
                        access_mode access = access_mode::plain) {
        entry made{operation, type, access};
        give_operands(made, operands.size(), [&](std::size_t i) { return operands[i]; });
        return push(made);
    }
    /// Gives the latest node one more result. Returns that result.
    constexpr value add_result(type_id type) {
        if (overflowed()) return nowhere;
        const value owner = definition(static_cast<value>(size() - 1));
        const auto number = static_cast<std::uint32_t>(size() - index(owner));
        const value made = push({.operation = further_result, .type = type, .words{number}});
        if (overflowed()) return nowhere;
        entry_at(owner).has_further_results = this->type(owner) != type_id::none;
        entry_at(result(owner, 1)).words[1] = number + 1;
        return made;
    }

    /// A node's result at a position.
    static constexpr value result(node of, std::uint32_t position) {
        return static_cast<value>(static_cast<std::uint32_t>(of) + position);
    }

    /// For a phi's operands that come later in the order.
    constexpr void set_operand(node of, std::size_t position, value operand) {
        if (!overflowed()) operands_in(*this, entry_at(of))[position] = number_of(operand);
    }
    /// For a phi whose predecessors were not all known when it was added.
    constexpr void set_operands(node of, std::span<const value> operands) {
        if (!overflowed())
            give_operands(entry_at(of), operands.size(),
                          [&](std::size_t i) { return operands[i]; });
    }
    constexpr value set_access(node of, access_mode access) {
        if (!overflowed()) entry_at(of).access = access;
        return of;
    }
    /// Asks for the node's results in registers even if no node uses them.
    constexpr value keep(node root) {
        note(roots_.try_push(root));
        return root;
    }

    /// Block 0 is open at the start. Numbers may be handed out before their blocks begin.
    constexpr std::uint32_t new_block() { return block_count_++; }
    constexpr void begin_block(std::uint32_t block) {
        if (block == block_) return;
        order_.append(block_, has_nodes(block_), block);
        block_ = block;
    }
    constexpr std::uint32_t block_count() const { return block_count_; }

    /// True once something did not fit. The DAG is then incomplete, and `select` refuses it.
    constexpr bool overflowed() const { return Storage::can_overflow && overflowed_; }

    /// Empties the DAG and keeps its memory.
    constexpr void clear() {
        entries_.clear();
        operands_.clear();
        roots_.clear();
        order_.clear();
        block_ = 0;
        block_count_ = 1;
        overflowed_ = false;
    }

    // Reading: see `ir/adaptor.hpp`.

    constexpr std::size_t size() const { return entries_.size(); }
    static constexpr std::size_t index(node of) { return static_cast<std::size_t>(of); }
    constexpr std::span<const node> roots() const { return {roots_.data(), roots_.size()}; }
    constexpr operation_id operation(node of) const { return entry_at(of).operation; }
    constexpr type_id type(node of) const { return entry_at(of).type; }
    constexpr std::size_t operand_count(node of) const { return entry_at(of).operand_count; }
    [[gnu::always_inline]] constexpr value operand(node of, std::size_t position) const {
        return static_cast<value>(operands_in(*this, entry_at(of))[position]);
    }
    [[gnu::always_inline]] constexpr std::int64_t constant(node of) const {
        const entry& leaf = entry_at(of);
        return detail::signed_of(std::uint64_t{leaf.words[1]} << 32U | leaf.words[0]);
    }

    constexpr std::size_t result_count(node of) const {
        if (entry_at(of).has_further_results) [[unlikely]]
            return entry_at(result(of, 1)).words[1];
        return type(of) == type_id::none ? 0 : 1;
    }
    constexpr type_id result_type(node of, std::size_t position) const {
        return entries_.data()[index(of) + position].type;
    }
    static constexpr std::size_t value_index(value of) { return index(of); }
    [[gnu::always_inline]] constexpr node definition(value of) const {
        return static_cast<node>(index(of) - result_number(of));
    }
    constexpr std::size_t result_number(value of) const {
        return operation(of) == further_result ? entry_at(of).words[0] : 0;
    }

    constexpr std::size_t node_count() const { return size(); }
    /// A node with several results is at as many consecutive positions.
    constexpr node node_at(std::size_t position) const {
        return definition(static_cast<value>(position));
    }
    static constexpr node node_with_index(std::size_t index) { return static_cast<node>(index); }
    [[gnu::always_inline]] void prefetch(std::size_t index) const {
        detail::prefetch_near(entries_.data(), index * sizeof(entry));
    }
    constexpr std::uint32_t block(node of) const { return entry_at(of).block; }
    /// An empty block that no label names is left out.
    constexpr std::uint32_t empty_block_after(std::uint32_t block) const {
        const std::uint32_t found = order_.named_empty_block_after(block);
        return found == no_block || has_nodes(found) ? no_block : found;
    }
    constexpr access_mode access(node of) const { return entry_at(of).access; }

private:
    static constexpr std::size_t most_own_operands = 2;

    struct entry {
        operation_id operation{};
        type_id type{};
        access_mode access{};
        bool has_further_results = false;
        std::uint32_t block = 0;
        std::uint32_t operand_count = 0;
        /// A leaf's payload; or the operands, or where they start if there are more. A further
        /// result has its position and, if it is the first, the number of all results.
        std::uint32_t words[most_own_operands]{};
    };

    static constexpr auto further_result = static_cast<operation_id>(0x7fffffff);
    static constexpr auto nowhere = static_cast<value>(0x7fffffff);

    constexpr entry& entry_at(node of) { return entries_.data()[index(of)]; }
    constexpr const entry& entry_at(node of) const { return entries_.data()[index(of)]; }
    static constexpr std::uint32_t number_of(value of) { return static_cast<std::uint32_t>(of); }
    [[gnu::always_inline]] static constexpr auto* operands_in(auto& self, auto& user) {
        return user.operand_count <= most_own_operands ? user.words
                                                       : self.operands_.data() + user.words[0];
    }
    constexpr void give_operands(entry& user, std::size_t count, auto operand_at) {
        user.operand_count = static_cast<std::uint32_t>(count);
        if (count > most_own_operands) user.words[0] = static_cast<std::uint32_t>(operands_.size());
        for (std::size_t i = 0; i != count; ++i) {
            if (count > most_own_operands) {
                note(operands_.try_push(number_of(operand_at(i))));
            } else {
                user.words[i] = number_of(operand_at(i));
            }
        }
    }

    /// For the block that is open.
    constexpr bool has_nodes(std::uint32_t block) const {
        return size() != 0 && entries_.data()[size() - 1].block == block;
    }

    constexpr void note([[maybe_unused]] bool fitted) {
        if constexpr (Storage::can_overflow) overflowed_ |= !fitted;
    }

    constexpr value push(entry added) {
        added.block = block_;
        note(!overflowed() && entries_.try_push(added));
        if (overflowed()) return nowhere;
        return static_cast<value>(size() - 1);
    }

    template <template <class...> class Operation, class Type>
    constexpr value make_typed(std::same_as<value> auto... operands) {
        const value list[] = {operands..., nowhere};
        const auto type_of_result = [&](detail::result_typing typing) {
            if (typing.like_operand >= sizeof...(operands)) return typing.type;
            const value model = list[typing.like_operand];
            return index(model) < size() ? type(model) : type_id::none;
        };
        constexpr detail::result_typings results = detail::typings_of<Operation, Type>();
        const value made = add(operation_id_of<Operation>, type_of_result(results.each[0]),
                               {list, sizeof...(operands)});
        for (unsigned i = 1; i < results.count; ++i) add_result(type_of_result(results.each[i]));
        return made;
    }

    typename Storage::template array<entry> entries_;
    typename Storage::template array<std::uint32_t, 3> operands_;
    typename Storage::template array<node> roots_;
    detail::block_order<Storage> order_;
    std::uint32_t block_ = 0;
    std::uint32_t block_count_ = 1;
    bool overflowed_ = false;
};

/// Holds `Capacity` nodes and uses no heap.
template <std::size_t Capacity = 64>
using dag = basic_dag<fixed_storage<Capacity>>;

} // namespace ctisel::inline v1
