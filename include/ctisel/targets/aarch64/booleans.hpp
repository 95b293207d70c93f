// Truth values in registers, and how they move to and from the flags.
#pragma once

#include <ctisel/targets/aarch64/conditions.hpp>
#include <ctisel/targets/aarch64/constants.hpp>
#include <ctisel/targets/aarch64/memory.hpp>
#include <ctisel/targets/shared/booleans.hpp>

namespace ctisel::inline v1::aarch64 {

using other_truth = shared::other_truth<BOOL>;
using second_truth = emit<unshifted<w32>, other_truth>;

// clang-format off
struct truth_steps {
    using holder   = BOOL;
    using flags    = cc;
    using place    = mem<0>;
    using equal    = EQ;
    using unequal  = NE;
    using set      = emit<CSET, cc>;
    using test     = emit<CMPri<w32>, truth, lit<0>>;
    using compare  = emit<CMPrs<w32>, truth, second_truth>;
    using constant = emit<MOVZi<w32>, imm<"k", i1>>;
    using negate   = emit<LOGICri<EOR, w32>, truth, lit<1>>;
    using select   = emit<CSEL<w32>, cc, truth, other_truth>;
    using load     = emit<LDRB, mem<0>>;
    using store    = emit<STRB, mem<0>, truth>;
    template <class Row>   using combine    = emit<LOGICrs<Row, w32>, truth, second_truth>;
    template <class Value> using lowest_bit = emit<LOGICri<AND, w32>, Value, lit<1>>;
};
using truths = shared::truth_rules<truth_steps>;

using booleans = rules<truths::all<AND, ORR, EOR, w32, w64>, truths::clear_upper_bits<LOW_BIT>>;

// Release 0.1 had these names for the rules.
using truth_from_flags = truths::from_flags;
using flags_from_truth = truths::test_true;
using test_falsehood   = truths::test_false;
using constant_truth   = truths::from_constant;
using negate_truth     = truths::negate;
using select_truth     = truths::select;
using load_truth       = truths::load;
using store_truth      = truths::store;
template <class Row>   using combine_truths     = truths::combine<Row>;
template <class W>     using truth_from_integer = truths::truncate<W>;
template <class W>     using zext_truth         = truths::extend<W>;
template <class Value> using as_truth           = yield<BOOL, Value>;
template <class Value> using lowest_bit         = as_truth<truths::lowest_bit<Value>>;
template <template <class...> class Predicate, class Code> using compare_truths = truths::compare<Predicate, Code>;
// clang-format on

} // namespace ctisel::inline v1::aarch64
