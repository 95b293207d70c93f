// Attributes of a target that promise to select the standard operations.
#pragma once

#include <ctisel/dsl.hpp>

namespace ctisel::inline v1::shared {

using namespace dsl;

// clang-format off
/// Values of these types can be made, chosen between, loaded and stored.
template <class Pointer, class Types>
using value_coverage = group<legal<Types, operations<op::constant, op::select>>,
                             legal<takes<Pointer>, Types, operations<op::load, op::store>>>;

/// Control flow, and every operation on `i1`, `i32` and `i64`. A jump table takes an `i32` or an `Index`.
template <class Pointer, class Index = Pointer>
using integer_coverage = group<value_coverage<Pointer, types<i1, i32, i64>>,
    legal<types<i1, i32, i64>, operations<
        op::add, op::sub, op::mul, op::neg, op::smul_high, op::umul_high,
        op::sdiv, op::udiv, op::srem, op::urem, op::sdivrem, op::udivrem,
        op::trapping_sdiv, op::trapping_udiv, op::trapping_srem, op::trapping_urem,
        op::bit_and, op::bit_or, op::bit_xor, op::bit_not,
        op::shl, op::lshr, op::ashr, op::masked_shl, op::masked_lshr, op::masked_ashr, op::rotl, op::rotr,
        op::clz, op::ctz, op::popcount, op::byte_swap,
        op::sext, op::zext, op::trunc, op::sext8, op::sext16, op::sext32,
        op::eq, op::ne, op::slt, op::sle, op::sgt, op::sge, op::ult, op::ule, op::ugt, op::uge,
        op::jump, op::branch, op::ret, op::trap>>,
    legal<types<i32, Index>, operations<op::jump_table>>,
    legal<types<Pointer>, operations<op::symbol, op::frame_slot, op::call>>,
    legal<takes<Pointer>, types<i32, i64>, operations<
        op::sload8, op::zload8, op::sload16, op::zload16, op::sload32, op::zload32,
        op::store8, op::store16, op::store32, op::load_post_increment, op::store_post_increment>>>;

/// Every operation on these float types, with the conversions to and from integers.
template <class Pointer, class... Floats>
using float_coverage = group<value_coverage<Pointer, types<Floats...>>,
    legal<types<i32, i64, Floats...>, operations<
        op::fadd, op::fsub, op::fmul, op::fdiv, op::fsqrt, op::fneg, op::fabs, op::fcopysign,
        op::fmin, op::fmax, op::ffloor, op::fceil, op::ftrunc, op::fnearest,
        op::feq, op::fne, op::flt, op::fle, op::fgt, op::fge, op::funordered,
        op::sint_to_float, op::uint_to_float, op::float_to_sint, op::float_to_uint, op::bitcast>>,
    legal<takes<Pointer>, types<Pointer, Floats...>, operations<op::load_post_increment, op::store_post_increment>>>;

using precision_coverage = legal<types<f32, f64>, operations<op::fpromote, op::fdemote>>;

/// What virtual machines need. `Pinned` are the types that a reserved register can hold. A
/// `variadic_call` cannot be promised, since one of its operands must be a constant.
template <class Pointer, class... Pinned>
using virtual_machine_coverage = group<
    legal<types<i32, i64>, operations<
        op::sadd_overflow, op::uadd_overflow, op::ssub_overflow, op::usub_overflow,
        op::smul_overflow, op::umul_overflow>>,
    legal<takes<Pointer>, types<i32, i64>, operations<
        op::atomic_load, op::atomic_store, op::atomic_exchange, op::atomic_compare_exchange,
        op::atomic_add, op::atomic_sub, op::atomic_and, op::atomic_or, op::atomic_xor>>,
    legal<types<Pointer>, operations<op::fence, op::tail_call, op::label_address, op::indirect_jump>>,
    legal<types<Pinned...>, operations<op::read_register, op::write_register>>>;

template <class Pointer>
using standard_coverage = group<integer_coverage<Pointer, i64>, float_coverage<Pointer, f32, f64>, precision_coverage>;
// clang-format on

} // namespace ctisel::inline v1::shared

// Release 0.1 had the word in this namespace.
namespace ctisel::inline v1::bundled {
using namespace dsl;
using shared::standard_coverage;
} // namespace ctisel::inline v1::bundled
