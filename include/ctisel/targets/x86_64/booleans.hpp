// Truth values in registers, and how they move to and from the flags.
#pragma once

#include <ctisel/targets/shared/booleans.hpp>
#include <ctisel/targets/x86_64/conditions.hpp>

namespace ctisel::inline v1::x86_64 {

using truth = shared::truth<BOOL>;
using other_truth = shared::other_truth<BOOL>;

// clang-format off
struct truth_steps {
    using holder   = BOOL;
    using flags    = cc;
    using place    = mem;
    using equal    = CC_E;
    using unequal  = CC_NE;
    using set      = emit<MOVZX32rr8, emit<SETCC, cc>>;
    using test     = emit<TESTrr<w32>, truth, truth>;
    using compare  = emit<CMPrr<w32>, truth, other_truth>;
    using constant = emit<MOV32ri, imm<"k", i1>>;
    using negate   = emit<ALUri<XOR, w32, ib>, truth, lit<1>>;
    using select   = emit<CMOVrr<w32>, cc, truth, other_truth>;
    using load     = emit<MOVZX32rm8, mem>;
    using store    = emit<MOVmr<w8>, mem, truth>;
    template <class Row>   using combine    = emit<ALUrr<Row, w32>, truth, other_truth>;
    template <class Value> using lowest_bit = emit<ALUri<AND, w32, ib>, Value, lit<1>>;
};
using truths = shared::truth_rules<truth_steps>;

template <class W> struct sext_truth : rule<op::sext<type_of<W>, truth>, emit<NEGr<W>, truth>> {};

using booleans = rules<truths::all<AND, OR, XOR, w32, w64>, family<sext_truth, w32, w64>,
                       truths::clear_upper_bits<LOW_BIT>>;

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

} // namespace ctisel::inline v1::x86_64
