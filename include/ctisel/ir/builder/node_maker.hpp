// Adds nodes to a draft. It checks their types, folds them, and keeps constants near their users.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/ir/builder/draft.hpp>
#include <ctisel/ir/builder/folding.hpp>
#include <ctisel/ir/builder/handles.hpp>
#include <ctisel/ir/builder/operation_shape.hpp>
#include <span>
#include <utility>

namespace ctisel::inline v1::detail::builder {

template <class Storage>
struct node_maker : draft<Storage> {
    using base = draft<Storage>;
    using base::fail_to_make, base::nodes, base::operands, base::push;

    std::uint32_t open_block = entry_block; ///< It is `dead_block` after an exit.
    std::uint32_t nearby = 0; ///< The first node since the latest call or start of a block.
    bool folds = true;

    /// Node 0 stands for one that is not this function's.
    constexpr std::uint32_t number_of(ir_value value) const {
        const auto number = static_cast<std::uint32_t>(value);
        return number < nodes.size() ? number : 0;
    }

    constexpr std::uint32_t leaf(operation_id operation, type_id type, std::int64_t payload,
                                 std::uint8_t flags) {
        if (!is_value_type(type)) [[unlikely]]
            return fail_to_make(build_error::wrong_type, operation);
        return push({operation, type, {}, flags, 0, open_block, this->mark, 0, payload});
    }
    constexpr std::uint32_t constant(type_id type, std::int64_t bits) {
        return leaf(operation_id::constant, type, canonical_constant(bits, width_of(type)),
                    node::is_copied);
    }
    /// Moves a new leaf to the top of the function.
    constexpr std::uint32_t hoist(std::uint32_t made) {
        if (made == 0) return 0;
        nodes[made].flags = 0;
        nodes[made].block = entry_block;
        nodes[made].link = std::exchange(this->first_hoisted, made);
        return made;
    }

    /// The operands must have been checked.
    template <std::size_t Count>
    [[gnu::always_inline]] constexpr std::uint32_t append(operation_id operation, type_id type,
                                                          std::span<const ir_value, Count> given,
                                                          bool has_effect) {
        const std::uint32_t first = operands.count();
        std::uint32_t* next = operands.try_reserve(given.size());
        if (Storage::can_overflow && next == nullptr) return fail_to_make(build_error::too_large);
        operands.keep(given.size());
        for (const ir_value each : given) *next++ = use(static_cast<std::uint32_t>(each));
        return push({operation, type, access_mode::plain,
                     has_effect ? node::is_needed : node::flag{},
                     static_cast<std::uint32_t>(given.size()), open_block, this->mark, 0, first});
    }

    /// `stated` is the first result's type, or `none` to infer it. The operation is ordinary.
    template <std::size_t Count>
    constexpr std::uint32_t add(const operation_shape& shape, type_id stated,
                                std::span<const ir_value, Count> given, constant_folder folder) {
        if (!shape.takes(given.size())) [[unlikely]]
            return fail_to_make(build_error::wrong_operand_count, shape.id);
        type_id types[max_operands]{};
        for (std::size_t i = 0; i != given.size(); ++i) {
            const type_id type = nodes[number_of(given[i])].type;
            const bool is_declared = i < shape.operand_count;
            if (is_declared) types[i] = type;
            if (is_declared
                    ? !shape.operands[i].allows(type) || types[shape.operands[i].like] != type
                    : type == type_id::none) [[unlikely]]
                return refuse(given[i], shape.id);
        }
        const type_id type =
            shape.result_count == 0 ? stated : type_of(shape.results[0], types, stated);
        if ((stated != type && stated != type_id::none) || !shape.gives(type) ||
            !shape.allows_widths(type, types[0])) [[unlikely]]
            return fail_to_make(build_error::wrong_type, shape.id);
        if (Count != 0 && folds && shape.can_fold)
            if (const std::uint32_t folded = try_folding(shape, type, given, folder)) return folded;

        const std::uint32_t made = append(shape.id, type, given, shape.has_effect);
        if (shape.has(calls)) nearby = nodes.count();
        return made;
    }

    /// Follows `add`, for an operation that declares several results.
    constexpr void add_declared_results(const operation_shape& shape, std::uint32_t made) {
        if (made == 0) return;
        type_id types[max_operands]{};
        for (std::size_t i = 0; i != shape.operand_count; ++i)
            types[i] = nodes[this->operands_of(nodes[made])[i]].type;
        for (std::size_t i = 1; i < shape.result_count; ++i)
            add_result(made, type_of(shape.results[i], types, nodes[made].type));
    }

    /// For the latest node that is not itself a further result.
    [[gnu::noinline]] constexpr void add_result(std::uint32_t owner, type_id type) {
        if (!is_value_type(type)) this->fail(build_error::wrong_type, nodes[owner].operation);
        if (!this->is_sound()) return;
        const ir_value from[] = {ir_value{owner}};
        if (const std::uint32_t made = append(further_result, type, std::span(from), false))
            nodes[made - 1].flags |= node::has_more_results;
    }

    /// Blames the handle if it is unknown, and otherwise its type.
    [[gnu::cold]] constexpr std::uint32_t refuse(ir_value given, operation_id user) {
        return fail_to_make(
            number_of(given) == 0 ? build_error::unknown_handle : build_error::wrong_type, user);
    }

private:
    /// A constant is copied so that it holds no register across a call or between blocks. It
    /// follows that a constant need not dominate its users.
    [[gnu::always_inline]] constexpr std::uint32_t use(std::uint32_t value) {
        return nodes[value].has(node::is_copied) && value < nearby ? copy(value) : value;
    }
    [[gnu::noinline]] constexpr std::uint32_t copy(std::uint32_t value) {
        const node original = nodes[value];
        return leaf(original.operation, original.type, original.payload, node::is_copied);
    }

    static constexpr type_id type_of(const typed_place& result, const type_id* operand_types,
                                     type_id otherwise) {
        if (result.like != absent) return operand_types[result.like];
        return result.fixed != type_id::none ? result.fixed : otherwise;
    }

    /// Returns node 0 if nothing simpler does the same.
    [[gnu::noinline]] constexpr std::uint32_t try_folding(const operation_shape& shape,
                                                          type_id type,
                                                          std::span<const ir_value> given,
                                                          constant_folder folder) {
        std::uint32_t numbers[3]{};
        for (std::size_t i = 0; i != given.size(); ++i) numbers[i] = number_of(given[i]);
        const simpler found = fold(*this, shape, type, {numbers, given.size()}, folder);
        if (found.kind == simpler::constant) return constant(type, signed_of(found.which));
        if (found.kind != simpler::opposite) return static_cast<std::uint32_t>(found.which);
        const node& comparison = nodes[static_cast<std::size_t>(found.which)];
        const std::span<const std::uint32_t> compared = this->operands_of(comparison);
        const ir_value again[] = {ir_value{compared[0]}, ir_value{compared[1]}};
        return append(opposite_comparison(comparison.operation), type, std::span(again), false);
    }
};

} // namespace ctisel::inline v1::detail::builder
