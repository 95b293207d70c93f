// An `i64` in two registers. The legaliser gives the operations that have no rule here.
#pragma once

#include <ctisel/targets/arm/conditions.hpp>

namespace ctisel::inline v1::arm {

// clang-format off
template <class X> using pn = in<"rn", PAIR<X>>;
template <class X> using pm = in<"rm", PAIR<X>>;

template <class Class> using both_halves = yield<Class, temp<"low">, temp<"high">>;

/// The second instruction takes in the carry or the borrow of the first.
template <class X, template <class...> class Operation, class First, class Second, class B = pm<X>, class Low = low<B>,
    class High = high<B>>
struct carried : rule<Operation<pn<X>, B>, emit<First, into<"low">, low<pn<X>>, Low>,
    emit<Second, into<"high">, high<pn<X>>, High>, both_halves<PAIR<X>>> {};

/// After a subtraction with borrow, every flag but Z is that of the whole difference.
template <class X, class Source, class A, class B, class Code>
using ordered = lowered<Source, emit<COMPARE<X>, low<A>, low<B>>, emit<by_isa<X, tSBCS, rr<SBCS>>, high<A>, high<B>>,
    emit<Code>>;

template <class X, template <class...> class Less, template <class...> class NotLess, template <class...> class Greater,
          template <class...> class NotGreater, class IfLess, class IfNotLess, class A = pn<X>, class B = pm<X>>
using orderings = rules<ordered<X, Less<A, B>, A, B, IfLess>,    ordered<X, NotLess<A, B>, A, B, IfNotLess>,
                        ordered<X, Greater<A, B>, B, A, IfLess>, ordered<X, NotGreater<A, B>, B, A, IfNotLess>>;

template <class X, template <class...> class Extend, class Multiply>
using widening_product = lowered<op::mul<Extend<i64, rn>, Extend<i64, rm>>, emit<Multiply, into<"low", "high">, rn, rm>,
    both_halves<PAIR<X>>>;

/// A value that lies in two words is loaded and stored a word at a time, since those may be misaligned.
template <class Type, class Class, class Address, class K, class Next = op::add<K, lit<4>>,
          class Stored = in<"rt", Class>>
using word_by_word = rules<
    lowered<op::load<Type, Address>, yield<Class, emit<at_offset<LDR>, base, K>, emit<at_offset<LDR>, base, Next>>>,
    lowered<op::store<Address, Stored>, emit<at_offset<STR>, base, K, low<Stored>>,
        emit<at_offset<STR>, base, Next, high<Stored>>>>;

template <class Type, class Class, class K = up_to<4091, 1>>
using pair_accesses = group<word_by_word<Type, Class, base, lit<0>>, word_by_word<Type, Class, op::add<base, K>, K>>;

using long_byte = imm<"k", i64, range<0, 255>>;

template <class X>
using pairs = rules<
    lowered<op::trunc<i32, pn<X>>,            yield<WORD<X>, low<pn<X>>>>,
    lowered<expand::upper_half<i32, pn<X>>,   yield<WORD<X>, high<pn<X>>>>,
    lowered<expand::from_halves<i64, wn<X>, wm<X>>, yield<PAIR<X>, wn<X>, wm<X>>>,
    lowered<imm<"k", i64>, yield<PAIR<X>, emit<LDR_CONSTANT<X>, op::sext32<imm<"k", i64>>>,
        emit<LDR_CONSTANT<X>, op::ashr<imm<"k", i64>, lit<32>>>>>,
    carried<X, op::add, by_isa<X, tADDS, rr<ADDS>>, by_isa<X, tADCS, rr<ADC>>>,
    carried<X, op::sub, by_isa<X, tSUBS, rr<SUBS>>, by_isa<X, tSBCS, rr<SBC>>>,
    orderings<X, op::slt, op::sge, op::sgt, op::sle, LT, GE>, orderings<X, op::ult, op::uge, op::ugt, op::ule, LO, HS>,
    with<X, thumb2, carried<X, op::add, ri<ADDS>, ri<ADC>, long_byte, long_byte, lit<0>>,
        pair_accesses<i64, PAIR<X>>, pair_accesses<f64, SOFT_PAIR<X>>,
        widening_product<X, op::zext, UMULL>, widening_product<X, op::sext, SMULL>>>;
// clang-format on

} // namespace ctisel::inline v1::arm
