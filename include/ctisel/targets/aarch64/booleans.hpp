// Truth values in registers, and the ways between those and the flags.
#pragma once

#include <ctisel/targets/aarch64/conditions.hpp>
#include <ctisel/targets/aarch64/constants.hpp>
#include <ctisel/targets/aarch64/memory.hpp>

namespace ctisel::inline v1::aarch64 {

using other_truth = in<"q", BOOL>;
using second_truth = emit<unshifted<w32>, other_truth>;

template <class Value>
using as_truth = yield<BOOL, Value>;
template <class Value>
using lowest_bit = as_truth<emit<LOGICri<AND, w32>, Value, lit<1>>>;

// clang-format off
struct truth_from_flags : rule<cc,    as_truth<emit<CSET, cc>>> {};
struct flags_from_truth : rule<truth, emit<CMPri<w32>, truth, lit<0>>, emit<NE>> {};

struct constant_truth : rule<imm<"k", i1>,       as_truth<emit<MOVZi<w32>, imm<"k", i1>>>> {};
struct negate_truth   : rule<op::bit_not<truth>, as_truth<emit<LOGICri<EOR, w32>, truth, lit<1>>>> {};
struct test_falsehood : rule<op::bit_not<truth>, emit<CMPri<w32>, truth, lit<0>>, emit<EQ>> {};
struct select_truth   : rule<op::select<cc, truth, other_truth>, as_truth<emit<CSEL<w32>, cc, truth, other_truth>>> {};

// In memory, a truth value is the lowest bit of a byte.
struct load_truth  : rule<op::load<i1, mem<0>>,     lowest_bit<emit<LDRB, mem<0>>>> {};
struct store_truth : rule<op::store<mem<0>, truth>, emit<STRB, mem<0>, truth>> {};

template <class Row>
struct combine_truths : rule<result_of<Row, truth, other_truth>, as_truth<emit<LOGICrs<Row, w32>, truth, second_truth>>> {};

template <class W> struct truth_from_integer : rule<op::trunc<i1, rn<W>>,        lowest_bit<rn<W>>> {};
template <class W> struct zext_truth         : rule<op::zext<type_of<W>, truth>, widened<W, truth>> {};
// clang-format on

template <template <class...> class Predicate, class Code>
using compare_truths =
    tested<Predicate<truth, other_truth>, emit<CMPrs<w32>, truth, second_truth>, Code>;

using booleans =
    rules<truth_from_flags, flags_from_truth, constant_truth, negate_truth, test_falsehood,
          select_truth, load_truth, store_truth, family<combine_truths, AND, ORR, EOR>,
          compare_truths<op::eq, EQ>, compare_truths<op::ne, NE>,
          family<truth_from_integer, w32, w64>, family<zext_truth, w32, w64>>;

} // namespace ctisel::inline v1::aarch64
