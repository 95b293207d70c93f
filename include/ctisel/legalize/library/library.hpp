// The library of expansions, as attributes of a target.
#pragma once

#include <ctisel/legalize/library/arithmetic.hpp>
#include <ctisel/legalize/library/bits.hpp>
#include <ctisel/legalize/library/comparisons.hpp>
#include <ctisel/legalize/library/conversions.hpp>
#include <ctisel/legalize/library/division.hpp>
#include <ctisel/legalize/library/extensions.hpp>
#include <ctisel/legalize/library/floats.hpp>
#include <ctisel/legalize/library/memory.hpp>
#include <ctisel/legalize/library/multiplication.hpp>
#include <ctisel/legalize/library/shifts.hpp>

namespace ctisel::inline v1::dsl {

/// They give every operation on `i1` and the integers.
using integer_expansions =
    group<expansions::arithmetic, expansions::comparisons, expansions::extensions,
          expansions::shifts, expansions::bit_counts, expansions::multiplication,
          expansions::division, expansions::accesses>;

using standard_expansions =
    group<integer_expansions, expansions::float_arithmetic, expansions::conversions>;

namespace expansions {
/// The library alone, to test and to prove.
struct library : target<edition<2>, standard_expansions> {};
} // namespace expansions

/// `compile<legalized<riscv::machine<rv32imc>>>` takes every standard operation at every type.
template <class Base>
struct legalized : target<extends<Base>, standard_expansions> {};

/// Declares legal every operation that computes with `i1` and `i8` to `i64`, or loads or stores
/// them at an address of the type `Pointer`.
// clang-format off
template <class Pointer>
using every_integer_operation = group<
    legal<types<i1, i8, i16, i32, i64>, operations<
        op::constant, op::select, op::add, op::sub, op::mul, op::neg, op::smul_high, op::umul_high,
        op::sadd_overflow, op::uadd_overflow, op::ssub_overflow, op::usub_overflow,
        op::smul_overflow, op::umul_overflow,
        op::sdiv, op::udiv, op::srem, op::urem, op::sdivrem, op::udivrem,
        op::trapping_sdiv, op::trapping_udiv, op::trapping_srem, op::trapping_urem,
        op::bit_and, op::bit_or, op::bit_xor, op::bit_not,
        op::shl, op::lshr, op::ashr, op::masked_shl, op::masked_lshr, op::masked_ashr, op::rotl, op::rotr,
        op::clz, op::ctz, op::popcount, op::byte_swap, op::sext, op::zext, op::trunc, op::sext8, op::sext16, op::sext32,
        op::eq, op::ne, op::slt, op::sle, op::sgt, op::sge, op::ult, op::ule, op::ugt, op::uge>>,
    legal<takes<Pointer>, types<i1, i8, i16, i32, i64>, operations<
        op::load, op::store, op::sload8, op::zload8, op::sload16, op::zload16, op::sload32, op::zload32,
        op::store8, op::store16, op::store32, op::load_post_increment, op::store_post_increment>>>;
// clang-format on

} // namespace ctisel::inline v1::dsl
