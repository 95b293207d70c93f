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

template <class Source, fixed_string Name>
using by_call = standard<Source, library_call<Name, Source>>;
/// The routine gives an `int`, whose comparison with zero is the answer.
template <class Source, fixed_string Name, template <class...> class Test, int IfTrue, int IfFalse>
using compared_by_call =
    standard<Source, Test<library_call<Name, select<Source, lit<IfTrue, int_type>, lit<IfFalse>>>, zero>>;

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
struct fle_by_call        : compared_by_call<fle<x, y>, "__le$t2", sle, 0, 1> {};
struct funordered_by_call : compared_by_call<funordered<x, y>, "__unord$t2", ne, 1, 0> {};

using float_arithmetic = group<
    fneg_by_bits, fabs_by_bits, fcopysign_by_bits, select_by_bits, load_by_bits, store_by_bits,
    fsub_by_fneg, fgt_by_mirror, flt_by_mirror, fge_by_mirror, fle_by_mirror, fle_by_either,
    fne_by_opposite, funordered_by_feq,
    fadd_by_call, fsub_by_call, fmul_by_call, fdiv_by_call, fpromote_by_call, fdemote_by_call,
    fsqrt_by_call, ffloor_by_call, fceil_by_call, ftrunc_by_call, fnearest_by_call, fmin_by_call, fmax_by_call,
    feq_by_call, fne_by_call, flt_by_call, fle_by_call, funordered_by_call>;

// clang-format on

} // namespace ctisel::inline v1::dsl::expansions
