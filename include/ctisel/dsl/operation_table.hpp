// The properties of the standard operations, with one row for each. Code that treats a group of
// operations alike asks this table, and never relies on the order of `operation_id`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/dsl/operations.hpp>
#include <ctisel/support/type_name.hpp>
#include <type_traits>

namespace ctisel::inline v1::detail {

enum class operation_kind : std::uint8_t {
    none,     ///< It is `unknown`, or one of the user's own operations.
    constant, ///< Its value is known before the function runs.
    incoming, ///< Its value arrives without being computed, so it needs no rule.
    integer,  ///< It computes on bits.
    floating,
    memory,
    atomic,
    pinned, ///< It reads or writes a reserved register.
    control,
};

struct operation_row {
    enum trait : std::uint8_t {
        takes_payload = 1U << 0U, ///< The IR supplies a number for it.
        compares = 1U << 1U,      ///< Its result is an `i1`.
        divides = 1U << 2U,       ///< It may trap outside its domain, even if it is unused.
        extends_sign = 1U << 3U,  ///< It is a load that extends with the sign.
        increments = 1U << 4U,    ///< Its last result is the address after the access.
        in_recipes = 1U << 5U,    ///< A convention's recipes may compute with it.
    };

    operation_id id;
    operation_kind kind;
    std::uint16_t properties; ///< These are `property` bits, as a user's operation declares them.
    /// Its number of operands in expressions over immediates, or zero if it is not allowed there.
    std::uint8_t immediate_arity;
    std::uint8_t traits;
    std::uint8_t memory_bits; ///< This is zero where an access is as wide as its value.

    constexpr bool has(trait which) const { return (traits & which) != 0; }
};

/// Only these operations can have expansions.
constexpr bool is_expandable(const operation_row& row) {
    return row.kind == operation_kind::integer || row.kind == operation_kind::floating ||
           row.kind == operation_kind::memory;
}

namespace operation_table {

namespace op = dsl::op;
using enum operation_kind;
using enum operation_row::trait;

template <std::int64_t Id, class... Signature>
constexpr operation_id
id_in(const list_word<word::operation, syntax<word::standard, numbers<0, Id>>, Signature...>*) {
    return operation_id{Id};
}

template <class Word>
struct row_for : operation_row {};

/// It keeps the words too, for code that needs every operation's signature or name.
template <class... Words>
struct table {
    operation_row rows[1 + sizeof...(Words)];

    constexpr table(operation_row unknown, row_for<Words>... each) : rows{unknown, each...} {}
};

/// A row names the operation's word and not its id, so that the word cannot be forgotten.
template <template <class...> class Word>
constexpr row_for<Word<>> row(operation_kind kind, std::uint16_t properties = 0,
                              std::uint8_t immediate_arity = 0, std::uint8_t traits = 0) {
    const operation_id id = id_in(static_cast<typename Word<>::ctisel_syntax*>(nullptr));
    return {{id, kind, properties, immediate_arity, traits, 0}};
}

template <template <class...> class Word>
constexpr row_for<Word<>> memory_row(property effect, std::uint8_t bits = 0,
                                     std::uint8_t traits = 0) {
    row_for<Word<>> made = row<Word>(memory, effect, 0, traits);
    made.memory_bits = bits;
    return made;
}

// The columns are the kind, the properties, the arity on immediates and the traits. For an access
// to memory they are its effect, its bits and its traits.
// clang-format off
inline constexpr table all{
    operation_row{operation_id::unknown, none, 0, 0, 0, 0},
    row<op::constant>(constant, 0, 0, takes_payload),
    row<op::symbol>(constant, 0, 0, takes_payload),
    row<op::frame_slot>(constant, 0, 0, takes_payload),
    row<op::label>(constant, 0, 0, takes_payload),
    row<op::argument>(incoming, 0, 0, takes_payload),
    row<op::machine_register>(incoming, 0, 0, takes_payload),
    row<op::undefined>(incoming),
    row<op::phi>(incoming, takes_any_operands),
    row<op::add>(integer, commutes, 2, in_recipes),
    row<op::sub>(integer, 0, 2, in_recipes),
    row<op::mul>(integer, commutes, 2),
    row<op::neg>(integer, 0, 1, in_recipes),
    row<op::smul_high>(integer, commutes),
    row<op::umul_high>(integer, commutes),
    row<op::sdiv>(integer, 0, 2, divides),
    row<op::udiv>(integer, 0, 0, divides),
    row<op::srem>(integer, 0, 2, divides),
    row<op::urem>(integer, 0, 0, divides),
    row<op::sdivrem>(integer, 0, 0, divides),
    row<op::udivrem>(integer, 0, 0, divides),
    row<op::trapping_sdiv>(integer, traps, 0, divides),
    row<op::trapping_udiv>(integer, traps, 0, divides),
    row<op::trapping_srem>(integer, traps, 0, divides),
    row<op::trapping_urem>(integer, traps, 0, divides),
    row<op::bit_and>(integer, commutes, 2, in_recipes),
    row<op::bit_or>(integer, commutes, 2),
    row<op::bit_xor>(integer, commutes, 2),
    row<op::bit_not>(integer, 0, 1),
    row<op::shl>(integer, 0, 2, in_recipes),
    row<op::lshr>(integer, 0, 2),
    row<op::ashr>(integer, 0, 2, in_recipes),
    row<op::masked_shl>(integer),
    row<op::masked_lshr>(integer),
    row<op::masked_ashr>(integer),
    row<op::rotl>(integer, 0, 2),
    row<op::rotr>(integer, 0, 2),
    row<op::clz>(integer, 0, 1),
    row<op::ctz>(integer, 0, 1),
    row<op::popcount>(integer, 0, 1),
    row<op::byte_swap>(integer),
    row<op::sext>(integer),
    row<op::zext>(integer),
    row<op::trunc>(integer),
    row<op::sext8>(integer, 0, 1),
    row<op::sext16>(integer, 0, 1),
    row<op::sext32>(integer, 0, 1),
    row<op::eq>(integer, commutes, 2, compares),
    row<op::ne>(integer, commutes, 2, compares),
    row<op::slt>(integer, 0, 2, compares),
    row<op::sle>(integer, 0, 2, compares),
    row<op::sgt>(integer, 0, 2, compares),
    row<op::sge>(integer, 0, 2, compares),
    row<op::ult>(integer, 0, 2, compares),
    row<op::ule>(integer, 0, 2, compares),
    row<op::ugt>(integer, 0, 2, compares),
    row<op::uge>(integer, 0, 2, compares),
    row<op::fadd>(floating, commutes),
    row<op::fsub>(floating),
    row<op::fmul>(floating, commutes),
    row<op::fdiv>(floating),
    row<op::fsqrt>(floating),
    row<op::fneg>(floating),
    row<op::fabs>(floating),
    row<op::fcopysign>(floating),
    row<op::fmin>(floating, commutes),
    row<op::fmax>(floating, commutes),
    row<op::ffloor>(floating),
    row<op::fceil>(floating),
    row<op::ftrunc>(floating),
    row<op::fnearest>(floating),
    row<op::feq>(floating, commutes, 0, compares),
    row<op::fne>(floating, commutes, 0, compares),
    row<op::flt>(floating, 0, 0, compares),
    row<op::fle>(floating, 0, 0, compares),
    row<op::fgt>(floating, 0, 0, compares),
    row<op::fge>(floating, 0, 0, compares),
    row<op::funordered>(floating, commutes, 0, compares),
    row<op::fpromote>(floating),
    row<op::fdemote>(floating),
    row<op::sint_to_float>(floating),
    row<op::uint_to_float>(floating),
    row<op::float_to_sint>(floating),
    row<op::float_to_uint>(floating),
    row<op::bitcast>(integer),
    row<op::select>(integer, chooses, 3),
    memory_row<op::load>(loads),
    memory_row<op::store>(stores),
    memory_row<op::sload8>(loads, 8, extends_sign),
    memory_row<op::zload8>(loads, 8),
    memory_row<op::sload16>(loads, 16, extends_sign),
    memory_row<op::zload16>(loads, 16),
    memory_row<op::sload32>(loads, 32, extends_sign),
    memory_row<op::zload32>(loads, 32),
    memory_row<op::store8>(stores, 8),
    memory_row<op::store16>(stores, 16),
    memory_row<op::store32>(stores, 32),
    memory_row<op::load_post_increment>(loads, 0, increments),
    memory_row<op::store_post_increment>(stores, 0, increments),
    row<op::jump>(control, terminates),
    row<op::branch>(control, terminates | falls_through),
    row<op::jump_table>(control, terminates | takes_any_operands),
    row<op::call>(control, calls | loads | stores | side_effects | takes_any_operands |
                           gives_any_results),
    row<op::ret>(control, terminates | returns | takes_any_operands),
    row<op::trap>(control, terminates | side_effects),

    row<op::sadd_overflow>(integer, commutes),
    row<op::uadd_overflow>(integer, commutes),
    row<op::ssub_overflow>(integer),
    row<op::usub_overflow>(integer),
    row<op::smul_overflow>(integer, commutes),
    row<op::umul_overflow>(integer, commutes),

    row<op::atomic_load>(atomic, loads | side_effects),
    row<op::atomic_store>(atomic, stores | side_effects),
    row<op::atomic_exchange>(atomic, loads | stores | side_effects),
    row<op::atomic_compare_exchange>(atomic, loads | stores | side_effects),
    row<op::atomic_add>(atomic, loads | stores | side_effects),
    row<op::atomic_sub>(atomic, loads | stores | side_effects),
    row<op::atomic_and>(atomic, loads | stores | side_effects),
    row<op::atomic_or>(atomic, loads | stores | side_effects),
    row<op::atomic_xor>(atomic, loads | stores | side_effects),
    row<op::fence>(atomic, side_effects),

    row<op::tail_call>(control, calls | loads | stores | side_effects | takes_any_operands |
                                terminates | returns),
    row<op::variadic_call>(control, calls | loads | stores | side_effects | takes_any_operands |
                                    gives_any_results | counts_named_arguments),
    row<op::label_address>(control),
    row<op::indirect_jump>(control, terminates | takes_any_operands | jumps_to_address),
    row<op::read_register>(pinned, side_effects),
    row<op::write_register>(pinned, side_effects),
};
// clang-format on

inline constexpr const auto& rows = all.rows;

} // namespace operation_table

inline constexpr unsigned standard_operation_count =
    sizeof(operation_table::rows) / sizeof(operation_row);

/// The first id after the rows must not be an enumerator, which compilers would spell by its name.
using id_after_rows = std::integral_constant<operation_id, operation_id{standard_operation_count}>;
static_assert(spelling_of<id_after_rows>.view().rfind("operation_id::") == std::string_view::npos,
              "an operation_id has no row in this table");

/// If a row is missing among the others, the highest id lies outside this list, and it fails to
/// compile.
inline constexpr auto rows_by_id = [] {
    bounded_list<operation_row, standard_operation_count> sorted{};
    for (const operation_row& each : operation_table::rows)
        sorted.items[static_cast<std::size_t>(each.id)] = each;
    return sorted;
}();

/// A user's own operation gets the row of `unknown`.
constexpr const operation_row& row_of(operation_id id) {
    const auto number = static_cast<std::size_t>(id);
    return rows_by_id.items[number < standard_operation_count ? number : 0];
}

} // namespace ctisel::inline v1::detail
