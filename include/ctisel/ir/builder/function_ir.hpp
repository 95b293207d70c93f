// A finished function in SSA form. It is read where it was built, through a list of the nodes that
// are needed, in their final order.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/ir/adaptor.hpp>
#include <ctisel/ir/builder/build_error.hpp>
#include <ctisel/ir/builder/node.hpp>
#include <ctisel/ir/function_type.hpp>
#include <ctisel/model/frame_slot.hpp>
#include <ctisel/support/heap_storage.hpp>
#include <span>

namespace ctisel::inline v1 {

namespace detail::builder {

/// The nodes from `first` on carry the number.
struct mark_run {
    std::uint32_t first;
    std::uint32_t number;
};

} // namespace detail::builder

namespace detail::legalizing {
class patcher;
} // namespace detail::legalizing

/// It is true if the function was built without a mistake.
template <class Storage>
class basic_function_ir {
    using record = detail::builder::node;

public:
    using node = const record*;
    using value = const record*;
    static constexpr bool is_verified = true;

    constexpr explicit operator bool() const { return failure_.cause == build_error::none; }
    constexpr const build_failure& failure() const { return failure_; }
    [[gnu::always_inline]] constexpr function_type signature() const {
        const type_id* const results = types_.data() + parameter_count_;
        return {{types_.data(), parameter_count_}, {results, types_.size() - parameter_count_}};
    }
    constexpr std::span<const frame_slot_shape> slots() const { return slots_.all(); }
    constexpr std::span<const std::uint32_t> cold_blocks() const { return cold_blocks_.all(); }
    constexpr ir_summary summary() const { return summary_; }

    // Reading: see `ir/adaptor.hpp`.

    /// So `select` refuses a function that has a mistake.
    constexpr bool overflowed() const { return !*this; }
    constexpr std::size_t size() const { return order_.size(); }
    static constexpr std::size_t index(node of) { return of->link; }
    static constexpr std::span<const node> roots() { return {}; }
    static constexpr operation_id operation(node of) { return of->operation; }
    static constexpr type_id type(node of) { return of->type; }
    static constexpr std::size_t operand_count(node of) { return of->operand_count; }
    [[gnu::always_inline]] constexpr value operand(node of, std::size_t position) const {
        return nodes_.data() + (of->operand_count <= record::most_own_operands
                                    ? of->words[position]
                                    : operands_[of->words[0] + position]);
    }
    static constexpr std::int64_t constant(node of) { return of->payload(); }

    [[gnu::always_inline]] static constexpr std::size_t result_count(node of) {
        if (of->has(record::has_more_results)) return of[1].words[2];
        return of->type == type_id::none ? 0 : 1;
    }
    static constexpr type_id result_type(node of, std::size_t position) {
        return of[position].type;
    }
    static constexpr std::size_t value_index(value of) { return of->link; }
    [[gnu::always_inline]] constexpr node definition(value of) const { return node_at(of->link); }
    static constexpr std::size_t result_number(value of) {
        return of->has(record::is_later_result) ? of->words[1] : 0;
    }

    constexpr std::size_t node_count() const { return size(); }
    [[gnu::always_inline]] constexpr node node_at(std::size_t position) const {
        return nodes_.data() + order_[position];
    }
    [[gnu::always_inline]] constexpr node node_with_index(std::size_t index) const {
        return node_at(index);
    }
    static constexpr std::uint32_t block(node of) { return of->block; }
    static constexpr access_mode access(node of) {
        return of->has(record::is_volatile) ? access_mode::is_volatile
               : of->has(record::traps)     ? access_mode::trapping
                                            : access_mode::plain;
    }

    constexpr bool has_marks() const { return marks_.size() != 0; }
    constexpr std::uint32_t mark(node of) const {
        return mark_of(static_cast<std::size_t>(of - nodes_.data()));
    }

protected:
    friend detail::legalizing::patcher;

    template <class Element, std::size_t PerItem = 1>
    using array = detail::builder::array_in<Storage, Element, PerItem>;

    constexpr std::uint32_t mark_of(std::size_t number) const {
        const std::size_t after = detail::first_not_before(
            0, marks_.size(), [&](std::size_t i) { return marks_[i].first <= number; });
        return after == 0 ? 0 : marks_[after - 1].number;
    }

    array<record> nodes_;
    array<std::uint32_t, 3> operands_; ///< Of the nodes that have too many to hold.
    /// By index. A node with several results is at as many positions.
    array<std::uint32_t> order_;
    array<detail::builder::mark_run> marks_;
    array<type_id> types_; ///< The parameters, and then the results.
    array<frame_slot_shape> slots_;
    array<std::uint32_t> cold_blocks_;
    std::size_t parameter_count_ = 0;
    build_failure failure_;
    ir_summary summary_;
};

using function_ir = basic_function_ir<heap_storage>;

} // namespace ctisel::inline v1
