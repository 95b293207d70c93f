// The IR that the pass makes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/ir/adaptor.hpp>
#include <ctisel/ir/function_type.hpp>
#include <ctisel/model/frame_slot.hpp>
#include <ctisel/select/selection.hpp>
#include <span>

namespace ctisel::inline v1 {
namespace detail::legalizing {

/// A position among the records. The first record stands for no value.
using value = std::uint32_t;
inline constexpr value no_value = 0;

/// One result of a node. A node's further results follow its first.
struct record {
    std::int64_t payload;
    operation_id operation;
    type_id type;
    access_mode access;
    /// Every higher bit of its value is known to be zero.
    std::uint8_t significant_bits;
    std::uint32_t first_operand; ///< In a further result, it is that result's number.
    std::uint32_t operand_count;
    std::uint32_t further_results;
    std::uint32_t block;
    std::uint32_t origin;
    std::uint32_t mark;
    /// It is zero until the record is known to be needed. Then it links the work list, and at last
    /// it is the record's new position.
    std::uint32_t link;

    constexpr bool is_further_result() const { return operation == further_result; }

    static constexpr auto further_result = static_cast<operation_id>(0x7fffffff);
};

/// What a `legal_ir` is made of.
struct rewritten {
    std::span<const record> records{};
    std::span<const value> operands{};
    std::span<const value> roots{};
    function_type signature{};
    std::span<const frame_slot_shape> slots{};
    std::span<const std::uint32_t> cold_blocks{};
    bool has_marks = false;
};

} // namespace detail::legalizing

struct legalize_failure {
    select_error cause = select_error::none;
    /// The index of the node that it is about. It is `SIZE_MAX` if there is none.
    std::size_t node = SIZE_MAX;
};

/// It lies in the arena that `legalize` was given, and is true on success. It satisfies every
/// adaptor concept but `empty_block_ir`.
class legal_ir {
    using record = detail::legalizing::record;

public:
    using node = std::uint32_t;
    using value = std::uint32_t;

    constexpr explicit legal_ir(const detail::legalizing::rewritten& made) : made_(made) {}
    constexpr explicit legal_ir(const legalize_failure& failure) : error_(failure) {}

    constexpr explicit operator bool() const { return error_.cause == select_error::none; }
    /// Its cause is `scratch_too_small` if the arena is.
    constexpr const legalize_failure& error() const { return error_; }

    /// A parameter or a result that no register holds is replaced by its parts, lowest first.
    constexpr function_type signature() const { return made_.signature; }
    constexpr std::span<const frame_slot_shape> slots() const { return made_.slots; }
    /// For an IR that has no `slots` of its own.
    constexpr void set_slots(std::span<const frame_slot_shape> shapes) { made_.slots = shapes; }
    constexpr std::span<const std::uint32_t> cold_blocks() const { return made_.cold_blocks; }
    /// The index of the node that this one was made for.
    constexpr std::size_t origin(node of) const { return at(of).origin; }

    // Reading: see `ir/adaptor.hpp`.

    constexpr bool overflowed() const { return !*this; }
    constexpr std::size_t size() const { return made_.records.size(); }
    constexpr std::size_t node_count() const { return size(); }
    constexpr std::span<const node> roots() const { return made_.roots; }
    constexpr node node_at(std::size_t position) const {
        return definition(node_with_index(position));
    }
    static constexpr node node_with_index(std::size_t index) { return static_cast<node>(index); }
    static constexpr std::size_t index(node of) { return of; }
    static constexpr std::size_t value_index(value of) { return of; }

    constexpr operation_id operation(node of) const { return at(of).operation; }
    constexpr type_id type(node of) const { return at(of).type; }
    constexpr std::int64_t constant(node of) const { return at(of).payload; }
    constexpr std::uint32_t block(node of) const { return at(of).block; }
    constexpr access_mode access(node of) const { return at(of).access; }
    constexpr bool has_marks() const { return made_.has_marks; }
    constexpr std::uint32_t mark(node of) const { return at(of).mark; }

    constexpr std::size_t operand_count(node of) const { return at(of).operand_count; }
    constexpr value operand(node of, std::size_t position) const {
        return made_.operands[at(of).first_operand + position];
    }
    constexpr std::size_t result_count(node of) const {
        return at(of).further_results + (type(of) == type_id::none ? 0U : 1U);
    }
    constexpr type_id result_type(node of, std::size_t position) const {
        return made_.records[of + position].type;
    }
    constexpr std::uint32_t result_number(value of) const {
        return at(of).is_further_result() ? at(of).first_operand : 0;
    }
    constexpr node definition(value of) const { return of - result_number(of); }

private:
    constexpr const record& at(node of) const { return made_.records[of]; }

    detail::legalizing::rewritten made_;
    legalize_failure error_;
};

} // namespace ctisel::inline v1
