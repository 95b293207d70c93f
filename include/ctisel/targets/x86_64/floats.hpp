// The float operations that take several instructions. None of the sequences branches.
#pragma once

#include <cstdint>
#include <ctisel/targets/x86_64/conditions.hpp>
#include <ctisel/targets/x86_64/shifts.hpp>
#include <ctisel/targets/x86_64/sse.hpp>

namespace ctisel::inline v1::x86_64 {

// These are the steps of the sequences. `Arguments` may start with an `into`.
template <class Row, class F, class... Arguments>
using calculate = emit<SSErr<Row, F>, Arguments...>;
template <class Row, class F, class... Arguments>
using bitwise = emit<BITWISErr<Row, F>, Arguments...>;
template <class Row, class F, class... Arguments>
using mask_if = emit<CMPSrr<Row, F>, Arguments...>;
template <class F, std::int64_t Bits, class... Into>
using float_constant = emit<MOVDxr<F>, Into..., constant<integer_of<F>, Bits>>;

// clang-format off
struct constant_single : rule<any_constant<ss>, emit<MOVDxr<ss>, emit<MOV32ri, op::sext32<any_constant<ss>>>>> {};
struct constant_double : rule<any_constant<sd>, emit<MOVDxr<sd>, emit<MOV64ri, any_constant<sd>>>> {};
struct store_constant_single : constant_store<ss, op::store, w32, id, op::sext32> {};
struct store_constant_double
    : rule<op::store<mem, any_constant<sd>>, emit<MOVmr<w64>, mem, emit<MOV64ri, any_constant<sd>>>> {};

template <class F, class Row, std::int64_t Mask> using masked_float = bitwise<Row, F, float_constant<F, Mask>, ra<F>>;

template <class F> struct negate    : rule<op::fneg<ra<F>>, masked_float<F, FXOR, F::sign_bit>> {};
template <class F> struct magnitude : rule<op::fabs<ra<F>>, masked_float<F, FAND, ~F::sign_bit>> {};

/// The bits of `Ones` where the mask has ones, and those of `Zeros` elsewhere.
template <class F, class Mask, class Ones, class Zeros>
using blend = bitwise<FOR, F, bitwise<FAND, F, Ones, Mask>, bitwise<FANDN, F, Mask, Zeros>>;

template <class F>
struct copy_sign : rule<op::fcopysign<ra<F>, rb<F>>,
    float_constant<F, F::sign_bit, into<"sign">>, blend<F, temp<"sign">, rb<F>, ra<F>>> {};

/// The instruction runs with its operands in both orders. The results differ only for two zeros,
/// whose signs `Merge` combines, and for a NaN, in which case the sum supplies a quiet one.
template <template <class...> class Operation, class Row, class Merge, class F>
struct extremum : rule<Operation<ra<F>, rb<F>>,
    bitwise<Merge, F, into<"ordered">, calculate<Row, F, ra<F>, rb<F>>, calculate<Row, F, rb<F>, ra<F>>>,
    mask_if<FUNORD, F, into<"unordered">, ra<F>, rb<F>>,
    blend<F, temp<"unordered">, calculate<FADD, F, ra<F>, rb<F>>, temp<"ordered">>> {};

template <class F>
struct select_float : rule<op::select<cc, ra<F>, rb<F>>,
    emit<MOVDxr<F>, emit<CMOVrr<integer_of<F>>, cc, emit<MOVDrx<F>, ra<F>>, emit<MOVDrx<F>, rb<F>>>>> {};

/// Rounds the magnitude to nearest, by adding and subtracting the first power of two that has no
/// fraction bits. Larger values are whole already, and get zero added instead.
template <class F>
using round_magnitude = group<
    bitwise<FAND, F, into<"sign">, float_constant<F, F::sign_bit>, ra<F>>,
    bitwise<FXOR, F, into<"magnitude">, ra<F>, temp<"sign">>,
    float_constant<F, two_to_the<F, F::fraction_bits>, into<"limit">>,
    bitwise<FAND, F, into<"offset">, mask_if<FLT, F, temp<"magnitude">, temp<"limit">>, temp<"limit">>,
    calculate<FSUB, F, into<"whole">, calculate<FADD, F, temp<"magnitude">, temp<"offset">>, temp<"offset">>>;

template <class F, class Value, class... Into>
using with_sign = bitwise<FOR, F, Into..., Value, temp<"sign">>;

template <class F, class A, class B>
using one_if_less = bitwise<FAND, F, mask_if<FLT, F, A, B>, float_constant<F, two_to_the<F, 0>>>;

template <class F, template <class...> class Round, class... Steps>
struct round_by_adding : rule<Round<ra<F>>, round_magnitude<F>, Steps...> {};

template <class F, class Whole = temp<"whole">, class Nearest = temp<"nearest">,
          class Sign = with_sign<F, Whole, into<"nearest">>>
using roundings = rules<
    round_by_adding<F, op::fnearest, with_sign<F, Whole>>,
    round_by_adding<F, op::ftrunc, with_sign<F, calculate<FSUB, F, Whole, one_if_less<F, temp<"magnitude">, Whole>>>>,
    round_by_adding<F, op::ffloor, Sign, calculate<FSUB, F, Nearest, one_if_less<F, ra<F>, Nearest>>>,
    round_by_adding<F, op::fceil,  Sign, with_sign<F, calculate<FADD, F, Nearest, one_if_less<F, Nearest, ra<F>>>>>>;

template <class F, class W, class Value, class... Into>
using converted = emit<CVTSIrr<F, W>, Into..., emit<MOVSr0<F>>, Value>;

template <class F, class W>
struct from_signed : rule<op::sint_to_float<type_of<F>, ra<W>>, converted<F, W, ra<W>>> {};

template <class F, class W>
struct to_signed : rule<op::float_to_sint<type_of<W>, ra<F>>, emit<CVTTrr<F, W>, ra<F>>> {};

template <class F>
struct from_unsigned32 : rule<op::uint_to_float<type_of<F>, zeroed32>, converted<F, w64, zeroed32>> {};

template <class F>
struct to_unsigned32 : rule<op::float_to_uint<i32, ra<F>>, yield<GR32, emit<CVTTrr<F, w64>, ra<F>>>> {};

template <class Value>
using sign_mask = emit<SHIFTri<SAR, w64>, Value, lit<63>>;

/// A value with its top bit set is halved and the result doubled. The half keeps the lowest bit,
/// so that it rounds the same way.
template <class F, class X = ra<w64>>
struct from_unsigned64 : rule<op::uint_to_float<type_of<F>, X>,
    emit<ALUrr<OR, w64>, into<"half">, emit<SHIFTri<SHR, w64>, X, lit<1>>, emit<ALUri<AND, w64, ib>, X, lit<1>>>,
    emit<TESTrr<w64>, X, X>,
    emit<CMOVrr<w64>, into<"signed">, emit<CC_S>, temp<"half">, X>,
    converted<F, w64, temp<"signed">, into<"float">>,
    calculate<FADD, F, temp<"float">, bitwise<FAND, F, emit<MOVDxr<F>, sign_mask<X>>, temp<"float">>>> {};

/// From 2^63 on, the signed conversion gives just the top bit. Converting the excess gives the rest.
template <class F>
struct to_unsigned64 : rule<op::float_to_uint<i64, ra<F>>,
    emit<CVTTrr<F, w64>, into<"plain">, ra<F>>,
    emit<CVTTrr<F, w64>, into<"excess">, calculate<FSUB, F, ra<F>, float_constant<F, two_to_the<F, 63>>>>,
    emit<ALUrr<OR, w64>, emit<ALUrr<AND, w64>, sign_mask<temp<"plain">>, temp<"excess">>, temp<"plain">>> {};

/// No one condition code tells "equal" from "unordered", so the comparison makes a mask.
template <template <class...> class Predicate, class Code, class F>
struct float_equality : rule<Predicate<ra<F>, rb<F>>,
    emit<MOVDrx<F>, into<"equal">, mask_if<FEQ, F, ra<F>, rb<F>>>,
    emit<TESTrr<w32>, temp<"equal">, temp<"equal">>, emit<Code>> {};
// clang-format on

/// Only the "above" codes are false for unordered operands, so "less" swaps its operands.
template <template <class...> class Greater, template <class...> class Less, class Code, class F>
using float_orderings = rules<
    tested<either<Greater<ra<F>, rb<F>>, Less<rb<F>, ra<F>>>, emit<UCOMIrr<F>, ra<F>, rb<F>>, Code>,
    tested<either<Greater<ra<F>, loaded<F>>, Less<loaded<F>, ra<F>>>, emit<UCOMIrm<F>, ra<F>, mem>,
           Code>>;

template <class F>
using floats_at =
    rules<negate<F>, magnitude<F>, copy_sign<F>, extremum<op::fmin, FMIN, FOR, F>,
          extremum<op::fmax, FMAX, FAND, F>, select_float<F>, roundings<F>, from_signed<F, w32>,
          from_signed<F, w64>, to_signed<F, w32>, to_signed<F, w64>, from_unsigned32<F>,
          to_unsigned32<F>, from_unsigned64<F>, to_unsigned64<F>, float_equality<op::feq, CC_NE, F>,
          float_equality<op::fne, CC_E, F>, float_orderings<op::fgt, op::flt, CC_A, F>,
          float_orderings<op::fge, op::fle, CC_AE, F>,
          tested<op::funordered<ra<F>, rb<F>>, emit<UCOMIrr<F>, ra<F>, rb<F>>, CC_P>,
          tested<op::feq<ra<F>, ra<F>>, emit<UCOMIrr<F>, ra<F>, ra<F>>, CC_NP>,
          tested<op::fne<ra<F>, ra<F>>, emit<UCOMIrr<F>, ra<F>, ra<F>>, CC_P>,
          load_and_advance<F, MOVSrm<F>>, store_and_advance<F, MOVSmr<F>>>;

using floats = rules<constant_single, constant_double, store_constant_single, store_constant_double,
                     floats_at<ss>, floats_at<sd>>;

} // namespace ctisel::inline v1::x86_64
