// Products, their upper halves, and whether they overflow.
#pragma once

#include <ctisel/legalize/library/words.hpp>

namespace ctisel::inline v1::dsl::expansions {

// clang-format off

struct mul_by_call   : standard<mul<x, y>, library_call<"__mul$t3", mul<x, y>>, types<i16, i32, i64>> {};
struct mul_by_halves : standard<mul<x, y>, from_halves<mul<x_low, y_low>,
    add<umul_high<x_low, y_low>, add<mul<x_low, y_high>, mul<x_high, y_low>>>>> {};

// A constant that is the sum or the difference of a few powers of two.
template <class K> using lowest_one   = bit_and<K, neg<K>>;
template <class K> using higher_ones  = sub<K, lowest_one<K>>;
template <class K, unsigned Count> using has_ones = where<eq<popcount<K>, lit<Count>>>;
/// `x` times the lowest one of `K`.
template <class K> using term_of_product = shl<x, ctz<K>>;
using k_rounded_up = add<k, lowest_one<k>>;
using is_odd = where<ne<bit_and<k, one>, zero>>;

struct mul_by_shift         : standard<mul<x, k>, term_of_product<k>, has_ones<k, 1>> {};
struct mul_by_negated_shift : standard<mul<x, k>, neg<term_of_product<k>>, has_ones<neg<k>, 1>> {};
struct mul_by_shift_and_add : standard<mul<x, k>, add<term_of_product<higher_ones<k>>, x>, has_ones<k, 2>, is_odd> {};
struct mul_by_shift_and_sub : standard<mul<x, k>, sub<term_of_product<k_rounded_up>, x>,
    has_ones<k_rounded_up, 1>, is_odd> {};
struct mul_by_sum : standard<mul<x, k>, add<term_of_product<higher_ones<k>>, term_of_product<k>>, has_ones<k, 2>> {};
struct mul_by_difference : standard<mul<x, k>, sub<term_of_product<k_rounded_up>, term_of_product<k>>,
    has_ones<k_rounded_up, 1>> {};
struct mul_by_three_terms : standard<mul<x, k>, has_ones<k, 3>,
    add<add<term_of_product<higher_ones<higher_ones<k>>>, term_of_product<higher_ones<k>>>, term_of_product<k>>> {};

template <template <class...> class High, template <class> class Widened>
using high_by_widening = standard<High<x, y>, narrowed<lshr<mul<Widened<x>, Widened<y>>, width>>>;

struct umul_high_by_widening : high_by_widening<umul_high, zero_widened> {};
struct smul_high_by_widening : high_by_widening<smul_high, sign_widened> {};

/// Long multiplication with two digits. `Digits` takes them from a value, and multiplies two.
template <class Digits>
struct long_product {
    template <class A> using low  = typename Digits::template low<A>;
    template <class A> using high = typename Digits::template high<A>;
    template <class A, class B> using times = typename Digits::template times<A, B>;
    template <class A> using whole = typename Digits::template whole<A>;

    using first  = add<whole<high<times<low<x>, low<y>>>>, times<high<x>, low<y>>>;
    using second = add<whole<low<first>>, times<low<x>, high<y>>>;
    using upper  = add<add<whole<high<first>>, whole<high<second>>>, times<high<x>, high<y>>>;
};
struct digits_in_place {
    template <class A> using low  = bit_and<A, lshr<ones, lshr<width, one>>>;
    template <class A> using high = lshr<A, lshr<width, one>>;
    template <class A, class B> using times = mul<A, B>;
    template <class A> using whole = A;
};
struct digits_as_halves {
    template <class A> using low  = lower_half<A>;
    template <class A> using high = upper_half<A>;
    template <class A, class B> using times = from_halves<own_type, mul<A, B>, umul_high<A, B>>;
    template <class A> using whole = zext<own_type, A>;
};

struct umul_high_by_digits : standard<umul_high<x, y>, long_product<digits_in_place>::upper> {};
struct umul_high_by_halves : standard<umul_high<x, y>, long_product<digits_as_halves>::upper> {};

/// Read as unsigned, a negative factor is too large by 2^n, which adds the other factor once.
using excess_of_signs = add<bit_and<sign_of<x>, y>, bit_and<sign_of<y>, x>>;

struct smul_high_by_unsigned : standard<smul_high<x, y>, sub<umul_high<x, y>, excess_of_signs>> {};
struct umul_high_by_signed   : standard<umul_high<x, y>, add<smul_high<x, y>, excess_of_signs>> {};

struct umul_overflow_by_high : standard<umul_overflow<x, y>, mul<x, y>, ne<umul_high<x, y>, zero>> {};
struct smul_overflow_by_high : standard<smul_overflow<x, y>, mul<x, y>, ne<smul_high<x, y>, sign_of<mul<x, y>>>> {};

using unsigned_product = mul<zero_widened<x>, zero_widened<y>>;
using signed_product   = mul<sign_widened<x>, sign_widened<y>>;

struct umul_overflow_by_widening : standard<umul_overflow<x, y>, narrowed<unsigned_product>,
    ne<lshr<unsigned_product, width>, zero>, types<i8, i16, i32>> {};
struct smul_overflow_by_widening : standard<smul_overflow<x, y>, narrowed<signed_product>,
    ne<signed_product, sign_widened<narrowed<signed_product>>>, types<i8, i16, i32>> {};

using digits = long_product<digits_in_place>;
/// The lower half of the product, from the sum in its second column.
template <class Second>
using lower_digits = bit_or<digits::low<mul<digits::low<x>, digits::low<y>>>, shl<Second, lshr<width, one>>>;

/// It overflows if both factors have an upper digit. Otherwise one of the two cross products is zero.
using both_are_long = bit_and<ne<digits::high<x>, zero>, ne<digits::high<y>, zero>>;
using second_column = add<digits::first, mul<digits::low<x>, digits::high<y>>>;

struct umul_overflow_by_digits : standard<umul_overflow<x, y>, lower_digits<second_column>,
    bit_or<both_are_long, ne<digits::high<second_column>, zero>>> {};

/// It is zero if the signed upper half is 0 or -1, as the sign of the lower half demands.
using lost_bits = bit_xor<add<digits::upper, lshr<lower_digits<digits::second>, top>>, excess_of_signs>;

/// The upper half is tested first, since that leaves fewer values alive.
struct smul_overflow_by_digits : standard<smul_overflow<x, y>, lower_digits<digits::second>,
    ne<bit_or<upper_half<lost_bits>, lower_half<lost_bits>>, zero>> {};

using products_by_constants = group<
    mul_by_shift, mul_by_negated_shift, mul_by_shift_and_add, mul_by_shift_and_sub,
    mul_by_sum, mul_by_difference, mul_by_three_terms>;

using multiplication = group<
    mul_by_call, mul_by_halves, products_by_constants,
    umul_high_by_widening, smul_high_by_widening, umul_high_by_digits, umul_high_by_halves,
    smul_high_by_unsigned, umul_high_by_signed, umul_overflow_by_high, smul_overflow_by_high,
    umul_overflow_by_widening, smul_overflow_by_widening, umul_overflow_by_digits, smul_overflow_by_digits>;

// clang-format on

} // namespace ctisel::inline v1::dsl::expansions
