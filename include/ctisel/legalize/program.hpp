// The byte-code of an expansion. The checks and the pass read the same nodes.
#pragma once

#include <cstdint>
#include <ctisel/dsl/expansion.hpp>
#include <ctisel/legalize/types.hpp>
#include <ctisel/model/identity.hpp>
#include <ctisel/model/integer_operations.hpp>
#include <ctisel/model/machine.hpp>

namespace ctisel::inline v1::detail::legalizing {

/// What a node does. A standard operation has the value of its `operation_id`.
enum class action : std::uint8_t {
    // The plan has entries for these, as it has for the standard operations.
    upper_half = operator_set::capacity,
    from_halves,
    any_extend,
    trap_unless,

    operand, ///< The source's operands are the first nodes.
    literal, ///< It has 16 bits, and then a node with the higher ones unless those are signs.
    width,   ///< It has a role.
    if_wider,
    second_result,
    one_at_a_time, ///< Its operand is a shift, which is not made itself.
    scaled_quotient,
    routine, ///< Its operand is its meaning, which is not made either.
};

inline constexpr unsigned planned_action_count = static_cast<unsigned>(action::operand);

constexpr bool is_standard(action what) { return what < action::upper_half; }
constexpr operation_id standard_operation(action what) {
    return is_standard(what) ? operation_id{static_cast<unsigned>(what)} : operation_id::unknown;
}

/// It is the action of `unknown` for an operation that is neither standard nor one of the plan's.
constexpr action action_of(operation_id id) {
    using namespace dsl::expand;
    if (static_cast<unsigned>(id) < standard_operation_count) return static_cast<action>(id);
    if (id == operation_id_of<upper_half>) return action::upper_half;
    return id == operation_id_of<from_halves> ? action::from_halves : action{};
}

constexpr operation_id operation_of(action what) {
    using namespace dsl::expand;
    if (what == action::upper_half) return operation_id_of<upper_half>;
    return what == action::from_halves ? operation_id_of<from_halves> : standard_operation(what);
}

constexpr bool is_among(const operator_set& members, action what) {
    return is_standard(what) && members.contains(static_cast<operation_id>(what));
}

namespace operation_sets {

using enum operation_id;

inline constexpr operator_set expandable = operations_where(is_expandable);
inline constexpr operator_set comparing =
    operations_where([](const operation_row& row) { return row.has(operation_row::compares); });
inline constexpr operator_set with_payload = operations_where(
    [](const operation_row& row) { return row.has(operation_row::takes_payload); });
inline constexpr operator_set commuting =
    operations_where([](const operation_row& row) { return (row.properties & commutes) != 0; });
inline constexpr operator_set accessing =
    operations_where([](const operation_row& row) { return row.kind == operation_kind::memory; });
inline constexpr operator_set storing = accessing & operations_where([](const operation_row& row) {
                                            return (row.properties & stores) != 0;
                                        });
/// These are made even if nothing uses them.
inline constexpr operator_set effectful = operations_where([](const operation_row& row) {
    return (row.properties & (stores | side_effects | traps | terminates | calls)) != 0;
});
inline constexpr operator_set converting = operator_set::of_each(
    {sext, zext, trunc, bitcast, sint_to_float, uint_to_float, float_to_sint, float_to_uint});
inline constexpr operator_set overflowing = operator_set::of_each(
    {sadd_overflow, uadd_overflow, ssub_overflow, usub_overflow, smul_overflow, umul_overflow});
/// These are worth reducing in strength.
inline constexpr operator_set strong =
    operator_set::of(mul) |
    operations_where([](const operation_row& row) { return row.has(operation_row::divides); });
inline constexpr operator_set plain_shifts = operator_set::of_each({shl, lshr, ashr});
inline constexpr operator_set shifting =
    operator_set::of_each({shl, lshr, ashr, masked_shl, masked_lshr, masked_ashr, rotl, rotr});
/// These give one constant if their operands are constants.
inline constexpr operator_set foldable =
    operations_where([](const operation_row& row) { return row.kind == operation_kind::integer; }) -
    effectful - overflowing - operator_set::of_each({sdivrem, udivrem});

} // namespace operation_sets

/// Whether the operand's type is independent of the result's.
constexpr bool is_conversion(action what) {
    return is_among(operation_sets::converting, what) ||
           (what >= action::upper_half && what <= action::any_extend);
}

constexpr bool is_foldable(action what) {
    return is_among(operation_sets::foldable, what) || what == action::scaled_quotient ||
           (is_conversion(what) && !is_standard(what));
}

/// `none` if it has no second result.
constexpr type_id second_result_type(action what, type_id first, type_id address) {
    if (is_among(operation_sets::overflowing, what)) return type_id::i1;
    const operation_id id = standard_operation(what);
    if (id == operation_id::load_post_increment) return address;
    return id == operation_id::sdivrem || id == operation_id::udivrem ? first : type_id::none;
}

inline constexpr unsigned max_expansion_nodes = 128;
inline constexpr unsigned max_node_operands = 3;

/// Operands come before their users.
struct node_code {
    action what;
    type_role type;   ///< Of its first result.
    bool is_constant; ///< It depends only on the types and on the source's constant.
    std::uint8_t operands[max_node_operands]; ///< Those that it lacks are `absent`.
};

struct program_header {
    std::uint8_t node_count;
    std::uint8_t operand_count;
    std::uint8_t guard; ///< It is `absent`, or a constant node that must be true.
    /// The nodes that are the results and the statements. Those that it lacks are `absent`.
    std::uint8_t results[2];
    std::uint8_t statements[2];
};

constexpr std::int64_t literal_at(const node_code* nodes, std::uint8_t at) {
    const std::uint8_t* parts = nodes[at].operands;
    const std::uint64_t low = std::uint64_t{parts[1]} << 8U | parts[0];
    return parts[2] == absent ? sign_extend(low, 16)
                              : signed_of(raw(literal_at(nodes, parts[2])) << 16U | low);
}

/// The operand that an `if_wider` stands for.
constexpr std::uint8_t arm_for(const node_code& choice, type_id own) {
    return choice.operands[width_of(own) > choice.operands[0] ? 1 : 2];
}

} // namespace ctisel::inline v1::detail::legalizing
