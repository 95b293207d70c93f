// Truth values in registers, and the ways between those and the flags.
#pragma once

#include <ctisel/targets/x86_64/conditions.hpp>

namespace ctisel::inline v1::x86_64 {

using truth = in<"p", BOOL>;
using other_truth = in<"q", BOOL>;

template <class Value>
using as_truth = yield<BOOL, Value>;
template <class Value>
using lowest_bit = as_truth<emit<ALUri<AND, w32, ib>, Value, lit<1>>>;

// clang-format off
struct truth_from_flags : rule<cc,    as_truth<emit<MOVZX32rr8, emit<SETCC, cc>>>> {};
struct flags_from_truth : rule<truth, emit<TESTrr<w32>, truth, truth>, emit<CC_NE>> {};

struct constant_truth : rule<imm<"k", i1>,       as_truth<emit<MOV32ri, imm<"k", i1>>>> {};
struct negate_truth   : rule<op::bit_not<truth>, as_truth<emit<ALUri<XOR, w32, ib>, truth, lit<1>>>> {};
struct test_falsehood : rule<op::bit_not<truth>, emit<TESTrr<w32>, truth, truth>, emit<CC_E>> {};
struct select_truth   : rule<op::select<cc, truth, other_truth>, as_truth<emit<CMOVrr<w32>, cc, truth, other_truth>>> {};

// In memory, a truth value is the lowest bit of a byte.
struct load_truth  : rule<op::load<i1, mem>,     lowest_bit<emit<MOVZX32rm8, mem>>> {};
struct store_truth : rule<op::store<mem, truth>, emit<MOVmr<w8>, mem, truth>> {};

template <class Row>
struct combine_truths : rule<result_of<Row, truth, other_truth>, as_truth<emit<ALUrr<Row, w32>, truth, other_truth>>> {};

template <class W> struct truth_from_integer : rule<op::trunc<i1, ra<W>>,       lowest_bit<ra<W>>> {};
template <class W> struct zext_truth         : rule<op::zext<type_of<W>, truth>, widened<W, truth>> {};
template <class W> struct sext_truth         : rule<op::sext<type_of<W>, truth>, emit<NEGr<W>, truth>> {};
// clang-format on

template <template <class...> class Predicate, class Code>
using compare_truths =
    tested<Predicate<truth, other_truth>, emit<CMPrr<w32>, truth, other_truth>, Code>;

using booleans = rules<truth_from_flags, flags_from_truth, constant_truth, negate_truth,
                       test_falsehood, select_truth, load_truth, store_truth,
                       family<combine_truths, AND, OR, XOR>, compare_truths<op::eq, CC_E>,
                       compare_truths<op::ne, CC_NE>, family<truth_from_integer, w32, w64>,
                       family<zext_truth, w32, w64>, family<sext_truth, w32, w64>>;

} // namespace ctisel::inline v1::x86_64
