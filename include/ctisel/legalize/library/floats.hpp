// Floats: what can be done on their bits, and the routines of libgcc and libm for the rest.
#pragma once

#include <ctisel/legalize/library/words.hpp>

namespace ctisel::inline v1::dsl::expansions {

// clang-format off

using floats = types<f32, f64>;
template <class A> using bits_of  = bitcast<bits_type, A>;
template <class A> using as_float = bitcast<own_type, A>;

struct fneg_by_bits      : standard<fneg<x>, as_float<bit_xor<bits_of<x>, sign_bit>>> {};
struct fabs_by_bits      : standard<fabs<x>, as_float<bit_and<bits_of<x>, bit_not<sign_bit>>>> {};
struct fcopysign_by_bits : standard<fcopysign<x, y>,
    as_float<bit_or<bit_and<bits_of<x>, bit_not<sign_bit>>, bit_and<bits_of<y>, sign_bit>>>> {};
struct select_by_bits : standard<select<x, y, z>, as_float<select<x, bits_of<y>, bits_of<z>>>, floats> {};
struct load_by_bits   : standard<load<x>, as_float<load<bits_type, x>>, floats> {};
struct store_by_bits  : standard<store<x, y>, store<x, bits_of<y>>, floats> {};

struct fsub_by_fneg      : standard<fsub<x, y>, fadd<x, fneg<y>>> {};
struct fgt_by_mirror     : standard<fgt<x, y>, flt<y, x>> {};
struct flt_by_mirror     : standard<flt<x, y>, fgt<y, x>> {};
struct fge_by_mirror     : standard<fge<x, y>, fle<y, x>> {};
struct fle_by_mirror     : standard<fle<x, y>, fge<y, x>> {};
struct fle_by_either     : standard<fle<x, y>, bit_or<flt<x, y>, feq<x, y>>> {};
struct fne_by_opposite   : standard<fne<x, y>, bit_not<feq<x, y>>> {};
struct funordered_by_feq : standard<funordered<x, y>, bit_not<bit_and<feq<x, x>, feq<y, y>>>> {};

/// Equal operands may be zeros of either sign, and a sum passes on a NaN.
template <template <class...> class Extreme, class IsFirst, template <class...> class Signs>
using by_order = standard<Extreme<x, y>, select<funordered<x, y>, fadd<x, y>,
    select<feq<x, y>, as_float<Signs<bits_of<x>, bits_of<y>>>, select<IsFirst, x, y>>>>;

struct fmin_by_order : by_order<fmin, flt<x, y>, bit_or> {};
struct fmax_by_order : by_order<fmax, flt<y, x>, bit_and> {};

/// From here on every float is whole. Adding it to a smaller one rounds the fraction away.
using whole_from   = as_float<if_wider<32, lit<(1023LL + 52) << 52, bits_type>, lit<(127 + 23) << 23, bits_type>>>;
/// A NaN takes the first arm, which makes it quiet.
using nearest_size = select<bit_not<fle<whole_from, fabs<x>>>, fsub<fadd<fabs<x>, whole_from>, whole_from>, fabs<x>>;
using nearest      = fcopysign<nearest_size, x>;
template <class A, class B> using one_if_less = sint_to_float<own_type, zext<i32, flt<A, B>>>;

struct fnearest_by_adding : standard<fnearest<x>, nearest> {};
struct ftrunc_by_adding : standard<ftrunc<x>, fcopysign<fsub<nearest_size, one_if_less<fabs<x>, nearest_size>>, x>> {};
struct ffloor_by_adding : standard<ffloor<x>, fcopysign<fsub<nearest, one_if_less<x, nearest>>, x>> {};
struct fceil_by_adding  : standard<fceil<x>,  fcopysign<fadd<nearest, one_if_less<nearest, x>>, x>> {};

template <class Source, fixed_string Name>
using by_call = standard<Source, library_call<Name, Source>>;
/// The routine gives an `int`, whose comparison with zero is the answer.
template <class Source, fixed_string Name, template <class...> class Test, int IfTrue, int IfFalse, class Bound = zero>
using compared_by_call =
    standard<Source, Test<library_call<Name, select<Source, lit<IfTrue, int_type>, lit<IfFalse>>>, Bound>>;

struct fadd_by_call     : by_call<fadd<x, y>, "__add$t3"> {};
struct fsub_by_call     : by_call<fsub<x, y>, "__sub$t3"> {};
struct fmul_by_call     : by_call<fmul<x, y>, "__mul$t3"> {};
struct fdiv_by_call     : by_call<fdiv<x, y>, "__div$t3"> {};
struct fpromote_by_call : by_call<fpromote<x>, "__extendsfdf2"> {};
struct fdemote_by_call  : by_call<fdemote<x>, "__truncdfsf2"> {};
struct fsqrt_by_call    : by_call<fsqrt<x>, "sqrt$f"> {};
struct ffloor_by_call   : by_call<ffloor<x>, "floor$f"> {};
struct fceil_by_call    : by_call<fceil<x>, "ceil$f"> {};
struct ftrunc_by_call   : by_call<ftrunc<x>, "trunc$f"> {};
struct fnearest_by_call : by_call<fnearest<x>, "rint$f"> {};
struct fmin_by_call     : by_call<fmin<x, y>, "fminimum$f"> {};
struct fmax_by_call     : by_call<fmax<x, y>, "fmaximum$f"> {};
struct feq_by_call        : compared_by_call<feq<x, y>, "__eq$t2", eq, 0, 1> {};
struct fne_by_call        : compared_by_call<fne<x, y>, "__ne$t2", ne, 1, 0> {};
struct flt_by_call        : compared_by_call<flt<x, y>, "__lt$t2", slt, -1, 0> {};
struct fle_by_call        : compared_by_call<fle<x, y>, "__le$t2", slt, 0, 1, one> {};
struct funordered_by_call : compared_by_call<funordered<x, y>, "__unord$t2", ne, 1, 0> {};

using roundings = group<fnearest_by_adding, ftrunc_by_adding, ffloor_by_adding, fceil_by_adding>;

using float_arithmetic = group<
    fneg_by_bits, fabs_by_bits, fcopysign_by_bits, select_by_bits, load_by_bits, store_by_bits,
    fsub_by_fneg, fgt_by_mirror, flt_by_mirror, fge_by_mirror, fle_by_mirror, fle_by_either,
    fne_by_opposite, funordered_by_feq, fmin_by_order, fmax_by_order, roundings,
    fadd_by_call, fsub_by_call, fmul_by_call, fdiv_by_call, fpromote_by_call, fdemote_by_call,
    fsqrt_by_call, ffloor_by_call, fceil_by_call, ftrunc_by_call, fnearest_by_call, fmin_by_call, fmax_by_call,
    feq_by_call, fne_by_call, flt_by_call, fle_by_call, funordered_by_call>;

// clang-format on

} // namespace ctisel::inline v1::dsl::expansions
