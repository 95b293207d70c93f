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
    using base::fail_to_make, base::nodes, base::push;

    std::uint32_t open_block = entry_block; ///< It is `dead_block` after an exit.
    std::uint32_t nearby = 0;    ///< The first node since the latest call or start of a block.
    std::uint32_t run_start = 0; ///< The first node since the latest label.
    bool folds = true;

    /// Node 0 stands for one that is not this function's.
    constexpr std::uint32_t number_of(ir_value value) const {
        const auto number = static_cast<std::uint32_t>(value);
        return number < nodes().size() ? number : 0;
    }

    constexpr std::uint32_t leaf(operation_id operation, type_id type, std::int64_t payload,
                                 node::flag flags) {
        if (!is_value_type(type)) [[unlikely]]
            return fail_to_make(build_error::wrong_type, operation);
        this->summary_.add(type);
        const auto low = static_cast<std::uint32_t>(payload);
        const auto high = static_cast<std::uint32_t>(raw(payload) >> 32U);
        return push({operation, type, flags, false, 0, open_block, 0, {0, low, high}});
    }
    [[gnu::always_inline]] constexpr std::uint32_t constant(type_id type, std::int64_t bits) {
        return leaf(operation_id::constant, type, canonical_constant(bits, width_of(type)),
                    node::is_copied);
    }
    /// Moves a new leaf to the top of the function.
    constexpr std::uint32_t hoist(std::uint32_t made) {
        if (made == 0) return 0;
        nodes()[made].flags = {};
        nodes()[made].block = entry_block;
        nodes()[made].link = std::exchange(this->first_hoisted, made);
        return made;
    }

    /// The operands' types must have been checked. Unless they are `KnownToDominate`, `finish`
    /// checks those that may not.
    template <bool KnownToDominate = false>
    [[gnu::always_inline]] constexpr std::uint32_t append(operation_id operation, type_id type,
                                                          std::size_t count, bool has_effect,
                                                          auto operand_at) {
        bool is_far = false;
        if (count <= node::most_own_operands) {
            const std::uint32_t a = count > 0 ? use(operand_at(0), is_far) : 0;
            const std::uint32_t b = count > 1 ? use(operand_at(1), is_far) : 0;
            const std::uint32_t c = count > 2 ? use(operand_at(2), is_far) : 0;
            const auto size = static_cast<std::uint32_t>(count);
            return note_if_far(
                is_far && !KnownToDominate,
                push({operation, type, {}, has_effect, size, open_block, 0, {a, b, c}}));
        }
        node made{operation, type, {}, has_effect, 0, open_block, 0, {}};
        std::uint32_t* const room = this->make_room(made, count);
        if (Storage::can_overflow && room == nullptr) return 0;
        for (std::size_t i = 0; i != count; ++i) room[i] = use(operand_at(i), is_far);
        return note_if_far(is_far && !KnownToDominate, push(made));
    }
    template <bool KnownToDominate = false, std::size_t Count>
    [[gnu::always_inline]] constexpr std::uint32_t append(operation_id operation, type_id type,
                                                          std::span<const ir_value, Count> given,
                                                          bool has_effect) {
        return append<KnownToDominate>(operation, type, given.size(), has_effect,
                                       [given](std::size_t i) { return given[i]; });
    }

    /// `stated` is the first result's type, or `none` to infer it. The operation is ordinary,
    /// and `is_simple_with` so many operands.
    template <std::size_t Count>
    constexpr std::uint32_t add(const operation_shape& shape, type_id stated,
                                std::span<const ir_value, Count> given, constant_folder folder) {
        type_id types[max_operands]{};
        const type_id type = check(shape, stated, given, types);
        if (type == type_id::label) [[unlikely]]
            return 0;
        if (Count != 0 && folds && shape.can_fold)
            if (const std::uint32_t folded = try_folding(shape, type, given, folder)) return folded;
        if (shape.results[0].like == absent) this->summary_.add(type);
        if (Count != 0 && shape.scales) note_factor(shape, given.front(), given.back());
        return append(shape.id, type, given, shape.has_effect);
    }
    /// The same, with no check and no folding.
    template <std::size_t Count>
    [[gnu::always_inline]] constexpr std::uint32_t
    add_unchecked(const operation_shape& shape, operation_id operation, type_id type,
                  std::span<const ir_value, Count> given) {
        const bool has_effect = shape.has_effect;
        if (Count == 2 && shape.scales) [[unlikely]]
            note_factor(shape, given.front(), given.back());
        this->summary_.add(type);
        return append<true>(operation, type, given, has_effect);
    }

    /// The arguments must have been checked.
    constexpr std::uint32_t add_call(type_id first_result, ir_value callee,
                                     std::span<const ir_value> arguments) {
        constexpr operation_id call = operation_id::call;
        constexpr typed_place address = shape_of<dsl::op::call<>>.operands[0];
        if (!address.allows(nodes()[number_of(callee)].type)) return refuse(callee, call);
        if (first_result == type_id::label) return fail_to_make(build_error::wrong_type, call);
        this->summary_.add(first_result);
        const std::uint32_t made =
            append(call, first_result, arguments.size() + 1, true,
                   [&](std::size_t i) { return i == 0 ? callee : arguments[i - 1]; });
        nearby = nodes().count();
        return made;
    }

    /// The same for any ordinary operation, which it does not fold.
    [[gnu::noinline]] constexpr std::uint32_t add_any(const operation_shape& shape, type_id stated,
                                                      std::span<const ir_value> given) {
        if (!shape.takes(given.size()))
            return fail_to_make(build_error::wrong_operand_count, shape.id);
        for (const ir_value each : given.subspan(shape.operand_count))
            if (nodes()[number_of(each)].type == type_id::none) return refuse(each, shape.id);
        type_id types[max_operands]{};
        const type_id type = check(shape, stated, given.first(shape.operand_count), types);
        if (type == type_id::label) return 0;
        this->summary_.add(type);
        if (shape.scales) note_factor(shape, given.front(), given.back());
        const std::uint32_t made = append(shape.id, type, given, shape.has_effect);
        complete(shape, made, types);
        return made;
    }

    /// The exit has been added, and this many edges.
    constexpr void end_block(std::uint32_t edge_count = 0) {
        if (open_block != dead_block) {
            block& it = this->blocks[open_block];
            it.nodes.end = nodes().count();
            it.assignments.end = this->assignments.count();
            it.edges = {this->edges.count() - edge_count, this->edges.count()};
            it.has_ended = true;
        }
        open_block = dead_block;
    }

    /// For the latest node that is not itself a further result.
    [[gnu::noinline]] constexpr void add_result(std::uint32_t owner, type_id type) {
        if (!is_value_type(type)) this->fail(build_error::wrong_type, nodes()[owner].operation);
        if (!this->is_sound()) return;
        this->summary_.add(type);
        nodes()[owner].is_needed |= this->keeps_operands;
        const std::uint32_t position = nodes().count() - owner;
        if (push({later_result, type, node::is_unusual, false, 1, open_block, 0, {owner}}) != 0)
            make_later_result(&nodes().last(), position);
    }

    /// Blames the handle if it is unknown, and otherwise its type.
    [[gnu::cold]] constexpr std::uint32_t refuse(ir_value given, operation_id user) {
        return fail_to_make(
            number_of(given) == 0 ? build_error::unknown_handle : build_error::wrong_type, user);
    }

private:
    /// Fills in the declared operands' types. Returns the first result's, or `label` after a
    /// mistake.
    template <std::size_t Count>
    [[gnu::always_inline]] constexpr type_id check(const operation_shape& shape, type_id stated,
                                                   std::span<const ir_value, Count> declared,
                                                   type_id* types) {
        for (std::size_t i = 0; i != declared.size(); ++i) {
            const type_id type = types[i] = nodes()[number_of(declared[i])].type;
            if (shape.operands[i].allows(type) && (i == 0 || types[shape.operands[i].like] == type))
                [[likely]]
                continue;
            refuse(declared[i], shape.id);
            return type_id::label;
        }
        const type_id type = type_of(shape.results[0], types, stated);
        if ((stated == type || stated == type_id::none) && shape.results[0].allows(type) &&
            shape.allows_widths(type, types[0])) [[likely]]
            return type;
        this->fail(build_error::wrong_type, shape.id);
        return type_id::label;
    }

    /// A divisor that is read from a variable may yet turn out to be a constant.
    constexpr void note_factor(const operation_shape& shape, ir_value a, ir_value b) {
        const node& second = nodes()[static_cast<std::uint32_t>(b)];
        if (is_constant(second) ||
            (shape.has(commutes) ? is_constant(nodes()[static_cast<std::uint32_t>(a)])
                                 : second.operation == alias))
            this->summary_.add_constant_factor();
    }

    constexpr void complete(const operation_shape& shape, std::uint32_t made,
                            const type_id* operand_types) {
        for (std::size_t i = 1; i < shape.result_count; ++i)
            add_result(made, type_of(shape.results[i], operand_types, nodes()[made].type));
        if (shape.has(calls)) nearby = nodes().count();
        if (shape.has(terminates) && !shape.has(falls_through)) end_block();
    }

    /// A constant is copied so that it holds no register across a call or between blocks. It
    /// follows that a constant need not dominate its users.
    [[gnu::always_inline]] constexpr std::uint32_t use(ir_value given, bool& is_far) {
        const auto value = static_cast<std::uint32_t>(given);
        node& used = nodes()[value];
        if (value < nearby) {
            if (used.has(node::is_copied)) return copy(value);
            is_far |= used.block != entry_block && value < run_start;
        }
        used.is_needed |= this->keeps_operands;
        return value;
    }
    [[gnu::always_inline]] constexpr std::uint32_t note_if_far(bool is_far, std::uint32_t user) {
        if (is_far && user != 0) nodes()[user].link = std::exchange(this->first_far_user, user);
        return user;
    }
    [[gnu::noinline]] constexpr std::uint32_t copy(std::uint32_t value) {
        node again = nodes()[value];
        again.block = open_block;
        again.is_needed = this->keeps_operands;
        return push(again);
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
        const simpler found = fold(*this, shape, type, given, folder);
        if (found.kind == simpler::constant) return constant(type, signed_of(found.which));
        if (found.kind != simpler::opposite) return static_cast<std::uint32_t>(found.which);
        const node& comparison = nodes()[static_cast<std::size_t>(found.which)];
        const ir_value again[] = {ir_value{comparison.words[0]}, ir_value{comparison.words[1]}};
        return append(opposite_comparison(comparison.operation), type, std::span(again), false);
    }
};

} // namespace ctisel::inline v1::detail::builder
