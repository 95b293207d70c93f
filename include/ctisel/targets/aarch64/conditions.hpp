// Conditions. A rule for one emits the comparison, and gives the code that tests its outcome.
#pragma once

#include <ctisel/targets/aarch64/arithmetic.hpp>
#include <ctisel/targets/aarch64/logic.hpp>

namespace ctisel::inline v1::aarch64 {

using nzcv::condition_code, nzcv::difference_flags, nzcv::flags_of, nzcv::float_flags,
    nzcv::sum_flags;
using nzcv::EQ, nzcv::NE, nzcv::HS, nzcv::LO, nzcv::MI, nzcv::PL, nzcv::VS, nzcv::VC, nzcv::HI,
    nzcv::LS, nzcv::GE, nzcv::LT, nzcv::GT, nzcv::LE;

using cond = bits<4, piece_of<cc, "code">>;
using inverted_cond = bits<4, op::bit_xor<piece_of<cc, "code">, lit<1>>>;

template <class A, class B>
using logic_flags = flags_of<op::bit_and<A, B>, lit<0, i1>, lit<0, i1>>;

// clang-format off
template <class Row, class W, fixed_string Kind, fixed_string Text, class Second, class Flags, class Layout>
using comparison = instruction<name<Row::title, W::suffix, Kind>, assembly<Row::mnemonic, " $rn, ", Text>,
    operands<rn<W>, Second>, Flags, encoding<Layout>>;

template <class Row, class W, class Flags>
using compare_imm12 = comparison<Row, W, "ri", "#$k", imm12<W>, Flags, add_immediate<Row, W, 0, rn<W>, zr>>;
template <class W, fixed_string Kind, fixed_string Text, class Mask, class Layout>
using test_bits = comparison<TST, W, Kind, Text, Mask, logic_flags<rn<W>, Mask>, Layout>;

template <class W> struct CMPri : compare_imm12<CMP, W, difference_flags<rn<W>, imm12<W>>> {};
template <class W> struct CMNri : compare_imm12<CMN, W, sum_flags<rn<W>, imm12<W>>> {};
template <class W> struct TSTri : test_bits<W, "ri", "#$k",  bitmask<W>, logical_immediate<TST, W, rn<W>, zr>> {};
template <class W> struct TSTrs : test_bits<W, "rs", "$op2", shifted<W>, logical_shifted<TST, W, "0", rn<W>, zr>> {};
template <class W> struct CMPrs : comparison<CMP, W, "rs", "$op2", shifted<W>, difference_flags<rn<W>, shifted<W>>,
                                             add_shifted<CMP, W, rn<W>, zr>> {};

template <class W, fixed_string Op, fixed_string Op2, class Rm, class Cond, class Rn>
using conditional_select = encoded_as<sf<W>, binary<Op>, binary<"011010100">, Rm, Cond, binary<Op2>, Rn, rd<W>>;

template <fixed_string Text, fixed_string Op, fixed_string Op2, class W, class Rm, class Otherwise>
using selection = instruction<name<capitals<Text>, W::suffix>, computes<W, op::select<cc, zero_or<"rn", W>, Otherwise>>,
    assembly<Text, " $rd, $rn, $rm, $cc">, conditional_select<W, Op, Op2, Rm, cond, zero_or<"rn", W>>>;

template <class W> struct CSEL  : selection<"csel",  "0", "00", W, zero_or<"rm", W>, zero_or<"rm", W>> {};
template <class W> struct CSINC : selection<"csinc", "0", "01", W, rm<W>, op::add<rm<W>, lit<1>>> {};
template <class W> struct CSINV : selection<"csinv", "1", "00", W, rm<W>, inverted<rm<W>>> {};
template <class W> struct CSNEG : selection<"csneg", "1", "01", W, rm<W>, negated<rm<W>>> {};

struct CSET : instruction<assembly<"cset $rd, $cc">,
    meaning<set<rd<w32>, op::zext<cc>>>, conditional_select<w32, "0", "01", zr, inverted_cond, zr>> {};

template <class W>
struct CSETM : instruction<name<"CSETM", W::suffix>, assembly<"csetm $rd, $cc">,
    computes<W, op::sext<cc>>, conditional_select<W, "1", "00", zr, inverted_cond, zr>> {};
// clang-format on

template <template <class...> class Predicate, class Code, class W>
using comparisons =
    rules<tested<Predicate<rn<W>, shifted<W>>, emit<CMPrs<W>, rn<W>, shifted<W>>, Code>,
          tested<Predicate<rn<W>, imm12<W>>, emit<CMPri<W>, rn<W>, imm12<W>>, Code>,
          tested<Predicate<rn<W>, negative_imm12<W>>,
                 emit<CMNri<W>, rn<W>, op::neg<negative_imm12<W>>>, Code>>;

template <template <class...> class Predicate, class Code, class W>
using equalities = rules<comparisons<Predicate, Code, W>,
                         tested<Predicate<op::bit_and<rn<W>, shifted<W>>, lit<0>>,
                                emit<TSTrs<W>, rn<W>, shifted<W>>, Code>,
                         tested<Predicate<op::bit_and<rn<W>, bitmask<W>>, lit<0>>,
                                emit<TSTri<W>, rn<W>, bitmask<W>>, Code>>;

template <class W>
using conditions_at =
    group<CMPri<W>, CMNri<W>, CMPrs<W>, TSTri<W>, TSTrs<W>, CSEL<W>, CSINC<W>, CSINV<W>, CSNEG<W>,
          CSETM<W>, equalities<op::eq, EQ, W>, equalities<op::ne, NE, W>,
          comparisons<op::slt, LT, W>, comparisons<op::sle, LE, W>, comparisons<op::sgt, GT, W>,
          comparisons<op::sge, GE, W>, comparisons<op::ult, LO, W>, comparisons<op::ule, LS, W>,
          comparisons<op::ugt, HI, W>, comparisons<op::uge, HS, W>>;

using conditions = group<nzcv::condition_codes, CSET, conditions_at<w32>, conditions_at<w64>>;

} // namespace ctisel::inline v1::aarch64
