// The words of the standard operations, with their signatures. Their other properties are in
// `operation_table.hpp`. A rule must agree with an operation only on its stated domain.
#pragma once

#include <ctisel/dsl/operation.hpp>
#include <ctisel/dsl/operation_id.hpp>
#include <ctisel/dsl/value_types.hpp>

namespace ctisel::inline v1::detail::shapes {

using namespace dsl;
using id = operation_id;

template <id Id, class... Attributes>
using standard_operation = operation<standard<Id>, Attributes...>;

template <id Id, class Type>
using unary = standard_operation<Id, results<Type>, takes<Type>>;

template <id Id, class Type>
using binary = standard_operation<Id, results<Type>, takes<Type, Type>>;

template <id Id, class Type>
using comparison = standard_operation<Id, results<i1>, takes<Type, Type>>;

template <id Id, class From, class To, class... Attributes>
using conversion = standard_operation<Id, results<To>, takes<From>, Attributes...>;

template <id Id>
using division =
    standard_operation<Id, results<any_integer, any_integer>, takes<any_integer, any_integer>>;

template <id Id>
using with_overflow =
    standard_operation<Id, results<any_integer, i1>, takes<any_integer, any_integer>>;

template <id Id, class... Values>
using atomic_access = standard_operation<Id, results<any_integer>, takes<any_pointer, Values...>>;

template <id Id>
using extending_load = conversion<Id, any_pointer, any_integer>;

template <id Id>
using truncating_store = standard_operation<Id, takes<any_pointer, any_integer>>;

} // namespace ctisel::inline v1::detail::shapes

namespace ctisel::inline v1::dsl::op {

using namespace detail::shapes;

// clang-format off

// Leaves. The IR supplies a payload: the value, or a number of the IR's own choosing.
template <class...> struct constant : standard_operation<id::constant, results<any_type>> {};
/// The address of a symbol.
template <class...> struct symbol : standard_operation<id::symbol, results<any_pointer>> {};
/// The address of a slot in the function's frame.
template <class...> struct frame_slot : standard_operation<id::frame_slot, results<any_pointer>> {};
/// A block, as a branch target.
template <class...> struct label : standard_operation<id::label, results<label_type>> {};
/// The function's argument at a position.
template <class...> struct argument : standard_operation<id::argument, results<any_type>> {};
/// What a reserved register holds throughout the function; the payload is its unit.
template <class...> struct machine_register
    : standard_operation<id::machine_register, results<any_type>> {};
template <class...> struct undefined : standard_operation<id::undefined, results<any_type>> {};
/// Operands come in pairs: a predecessor's label, then the value that arrives from it.
template <class...> struct phi : standard_operation<id::phi, results<any_type>> {};

// Integer arithmetic wraps.
template <class...> struct add : binary<id::add, any_integer> {};
template <class...> struct sub : binary<id::sub, any_integer> {};
template <class...> struct mul : binary<id::mul, any_integer> {};
template <class...> struct neg : unary<id::neg, any_integer> {};
/// The upper half of the double-width product.
template <class...> struct smul_high : binary<id::smul_high, any_integer> {};
template <class...> struct umul_high : binary<id::umul_high, any_integer> {};

// The wrapped result, and then whether the signed or the unsigned result did not fit.
template <class...> struct sadd_overflow : with_overflow<id::sadd_overflow> {};
template <class...> struct uadd_overflow : with_overflow<id::uadd_overflow> {};
template <class...> struct ssub_overflow : with_overflow<id::ssub_overflow> {};
template <class...> struct usub_overflow : with_overflow<id::usub_overflow> {};
template <class...> struct smul_overflow : with_overflow<id::smul_overflow> {};
template <class...> struct umul_overflow : with_overflow<id::umul_overflow> {};

// Division truncates. The domain excludes a zero divisor and, if signed, the minimum by -1.
// Outside it a division may trap, even if its result is not used.
template <class...> struct sdiv : binary<id::sdiv, any_integer> {};
template <class...> struct udiv : binary<id::udiv, any_integer> {};
template <class...> struct srem : binary<id::srem, any_integer> {};
template <class...> struct urem : binary<id::urem, any_integer> {};
/// The quotient, then the remainder.
template <class...> struct sdivrem : division<id::sdivrem> {};
template <class...> struct udivrem : division<id::udivrem> {};

// These trap outside that domain instead.
template <class...> struct trapping_sdiv : binary<id::trapping_sdiv, any_integer> {};
template <class...> struct trapping_udiv : binary<id::trapping_udiv, any_integer> {};
template <class...> struct trapping_srem : binary<id::trapping_srem, any_integer> {};
template <class...> struct trapping_urem : binary<id::trapping_urem, any_integer> {};

// Bitwise operations also take booleans.
template <class...> struct bit_and : binary<id::bit_and, any_bits> {};
template <class...> struct bit_or : binary<id::bit_or, any_bits> {};
template <class...> struct bit_xor : binary<id::bit_xor, any_bits> {};
template <class...> struct bit_not : unary<id::bit_not, any_bits> {};

// The domain of a shift is a count below the width.
template <class...> struct shl : binary<id::shl, any_integer> {};
template <class...> struct lshr : binary<id::lshr, any_integer> {};
template <class...> struct ashr : binary<id::ashr, any_integer> {};

// These take the count modulo the width.
template <class...> struct masked_shl : binary<id::masked_shl, any_integer> {};
template <class...> struct masked_lshr : binary<id::masked_lshr, any_integer> {};
template <class...> struct masked_ashr : binary<id::masked_ashr, any_integer> {};
template <class...> struct rotl : binary<id::rotl, any_integer> {};
template <class...> struct rotr : binary<id::rotr, any_integer> {};

// Counting zeros in zero gives the width.
template <class...> struct clz : unary<id::clz, any_integer> {};
template <class...> struct ctz : unary<id::ctz, any_integer> {};
template <class...> struct popcount : unary<id::popcount, any_integer> {};
template <class...> struct byte_swap : unary<id::byte_swap, any_integer> {};

// Changes of width.
template <class...> struct sext : conversion<id::sext, any_bits, any_integer, widens> {};
template <class...> struct zext : conversion<id::zext, any_bits, any_integer, widens> {};
template <class...> struct trunc : conversion<id::trunc, any_integer, any_bits, narrows> {};

// Sign-extends the low 8, 16 or 32 bits within one type.
template <class...> struct sext8 : unary<id::sext8, any_integer> {};
template <class...> struct sext16 : unary<id::sext16, any_integer> {};
template <class...> struct sext32 : unary<id::sext32, any_integer> {};

// Integer comparisons.
template <class...> struct eq : comparison<id::eq, any_bits> {};
template <class...> struct ne : comparison<id::ne, any_bits> {};
template <class...> struct slt : comparison<id::slt, any_integer> {};
template <class...> struct sle : comparison<id::sle, any_integer> {};
template <class...> struct sgt : comparison<id::sgt, any_integer> {};
template <class...> struct sge : comparison<id::sge, any_integer> {};
template <class...> struct ult : comparison<id::ult, any_integer> {};
template <class...> struct ule : comparison<id::ule, any_integer> {};
template <class...> struct ugt : comparison<id::ugt, any_integer> {};
template <class...> struct uge : comparison<id::uge, any_integer> {};

// IEEE 754 arithmetic, rounding to nearest even. The sign and payload of a NaN result are
// unspecified, except for fneg, fabs and fcopysign, which only touch the sign bit.
template <class...> struct fadd : binary<id::fadd, any_float> {};
template <class...> struct fsub : binary<id::fsub, any_float> {};
template <class...> struct fmul : binary<id::fmul, any_float> {};
template <class...> struct fdiv : binary<id::fdiv, any_float> {};
template <class...> struct fsqrt : unary<id::fsqrt, any_float> {};
template <class...> struct fneg : unary<id::fneg, any_float> {};
template <class...> struct fabs : unary<id::fabs, any_float> {};
template <class...> struct fcopysign : binary<id::fcopysign, any_float> {};

// A NaN operand gives NaN, and -0 is below +0.
template <class...> struct fmin : binary<id::fmin, any_float> {};
template <class...> struct fmax : binary<id::fmax, any_float> {};

// Rounding to a whole number; fnearest breaks ties to even.
template <class...> struct ffloor : unary<id::ffloor, any_float> {};
template <class...> struct fceil : unary<id::fceil, any_float> {};
template <class...> struct ftrunc : unary<id::ftrunc, any_float> {};
template <class...> struct fnearest : unary<id::fnearest, any_float> {};

// With a NaN operand, fne and funordered are true and the others false.
template <class...> struct feq : comparison<id::feq, any_float> {};
template <class...> struct fne : comparison<id::fne, any_float> {};
template <class...> struct flt : comparison<id::flt, any_float> {};
template <class...> struct fle : comparison<id::fle, any_float> {};
template <class...> struct fgt : comparison<id::fgt, any_float> {};
template <class...> struct fge : comparison<id::fge, any_float> {};
template <class...> struct funordered : comparison<id::funordered, any_float> {};

// Conversions. Those to integers truncate; their domain is the values that then fit.
template <class...> struct fpromote : conversion<id::fpromote, f32, f64> {};
template <class...> struct fdemote : conversion<id::fdemote, f64, f32> {};
template <class...> struct sint_to_float : conversion<id::sint_to_float, any_integer, any_float> {};
template <class...> struct uint_to_float : conversion<id::uint_to_float, any_integer, any_float> {};
template <class...> struct float_to_sint : conversion<id::float_to_sint, any_float, any_integer> {};
template <class...> struct float_to_uint : conversion<id::float_to_uint, any_float, any_integer> {};
template <class...> struct bitcast
    : conversion<id::bitcast, other_number, any_number, keeps_width> {};

// The second operand if the first is true, else the third.
template <class...> struct select
    : standard_operation<id::select, results<any_type>, takes<i1, any_type, any_type>> {};

// Memory. The address comes first, and need not be aligned.
template <class...> struct load : conversion<id::load, any_pointer, any_type> {};
template <class...> struct store : standard_operation<id::store, takes<any_pointer, any_type>> {};

// Loads that extend with the sign or with zeros, and stores that truncate.
template <class...> struct sload8 : extending_load<id::sload8> {};
template <class...> struct zload8 : extending_load<id::zload8> {};
template <class...> struct sload16 : extending_load<id::sload16> {};
template <class...> struct zload16 : extending_load<id::zload16> {};
template <class...> struct sload32 : extending_load<id::sload32> {};
template <class...> struct zload32 : extending_load<id::zload32> {};
template <class...> struct store8 : truncating_store<id::store8> {};
template <class...> struct store16 : truncating_store<id::store16> {};
template <class...> struct store32 : truncating_store<id::store32> {};

// The last result is the address plus the bytes accessed.
template <class...> struct load_post_increment
    : standard_operation<id::load_post_increment, results<any_type, any_pointer>,
                         takes<any_pointer>> {};
template <class...> struct store_post_increment
    : standard_operation<id::store_post_increment, results<any_pointer>,
                         takes<any_pointer, any_type>> {};

// Atomic accesses are sequentially consistent. The domain is an address that is a multiple of the
// bytes accessed. Each result is what the memory held before.
template <class...> struct atomic_load : atomic_access<id::atomic_load> {};
template <class...> struct atomic_store
    : standard_operation<id::atomic_store, takes<any_pointer, any_integer>> {};
template <class...> struct atomic_exchange : atomic_access<id::atomic_exchange, any_integer> {};
/// Stores the third operand if the memory holds the second.
template <class...> struct atomic_compare_exchange
    : atomic_access<id::atomic_compare_exchange, any_integer, any_integer> {};
template <class...> struct atomic_add : atomic_access<id::atomic_add, any_integer> {};
template <class...> struct atomic_sub : atomic_access<id::atomic_sub, any_integer> {};
template <class...> struct atomic_and : atomic_access<id::atomic_and, any_integer> {};
template <class...> struct atomic_or : atomic_access<id::atomic_or, any_integer> {};
template <class...> struct atomic_xor : atomic_access<id::atomic_xor, any_integer> {};
template <class...> struct fence : standard_operation<id::fence> {};

// The first operand is a `machine_register`, which only names the register.
template <class...> struct read_register : unary<id::read_register, any_type> {};
template <class...> struct write_register
    : standard_operation<id::write_register, takes<any_type, any_type>> {};

// Control flow.
template <class...> struct jump : standard_operation<id::jump, takes<label_type>> {};
/// Goes to the label if the condition is true, else on to the next node.
template <class...> struct branch : standard_operation<id::branch, takes<i1, label_type>> {};
/// Labels follow an unsigned index; the domain is an index below their count.
template <class...> struct jump_table : standard_operation<id::jump_table, takes<any_integer>> {};
/// A pointer that only `indirect_jump` can follow.
template <class...> struct label_address
    : conversion<id::label_address, label_type, any_pointer> {};
/// Labels follow a pointer; the domain is the `label_address` of one of them.
template <class...> struct indirect_jump
    : standard_operation<id::indirect_jump, takes<any_pointer>> {};
/// The callee, then the arguments.
template <class...> struct call : standard_operation<id::call, takes<any_pointer>> {};
/// The callee, a constant that says how many of the arguments are named, then the arguments.
template <class...> struct variadic_call
    : standard_operation<id::variadic_call, takes<any_pointer, i32>> {};
/// Leaves the function, and lets the callee return in its place.
template <class...> struct tail_call : standard_operation<id::tail_call, takes<any_pointer>> {};
template <class...> struct ret : standard_operation<id::ret> {};
template <class...> struct trap : standard_operation<id::trap> {};

// clang-format on

} // namespace ctisel::inline v1::dsl::op
