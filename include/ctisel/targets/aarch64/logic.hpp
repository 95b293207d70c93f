// The bitwise operations, and their immediates.
#pragma once

#include <ctisel/targets/aarch64/second_operands.hpp>
#include <type_traits>

namespace ctisel::inline v1::aarch64 {

/// A logical immediate repeats an element of 2 to 64 bits, which is one rotated run of ones.
template <class W, class Value>
struct repeated_run {
    using all = std::conditional_t<W::width == 64, Value,
                                   op::mul<op::bit_and<Value, lit<0xFFFFFFFF>>, lit<0x100000001>>>;
    using starts = op::bit_and<all, op::bit_not<op::rotl<all, lit<1>>>>;
    using runs = op::popcount<starts>;
    /// An element's size is 64 divided by the number of runs, which must be a power of two.
    using size = op::lshr<lit<64>, op::sub<lit<63>, op::clz<runs>>>;
    using ones = op::lshr<op::mul<op::popcount<all>, size>, lit<6>>;

    using has_both_bits = op::ugt<op::add<Value, lit<1>>, lit<1>>;
    using repeats = op::eq<op::rotr<all, size>, all>;

    using n = slice<size, 6>;
    using immr = slice<op::bit_and<op::neg<op::ctz<starts>>, op::sub<size, lit<1>>>, 5, 0>;
    using imms = slice<op::bit_or<op::mul<size, lit<-2>>, op::sub<ones, lit<1>>>, 5, 0>;
};

template <class W>
using bitmask = imm<"k", type_of<W>, signed_bits<W::width>,
                    where<typename repeated_run<W, self>::has_both_bits>,
                    where<typename repeated_run<W, self>::repeats>>;

// clang-format off
template <class Row, class W, class Rn, class Rd, class Run = repeated_run<W, bitmask<W>>>
using logical_immediate = layout<sf<W>, code_of<Row>, binary<"100100">, bits<1, typename Run::n>,
    bits<6, typename Run::immr>, bits<6, typename Run::imms>, Rn, Rd>;

template <class Row, class W, fixed_string Inverts, class Rn, class Rd>
using logical_shifted = layout<sf<W>, code_of<Row>, binary<"01010">, from<2, shifted<W>, "kind">, binary<Inverts>,
    from<5, shifted<W>, "rm">, from<6, shifted<W>, "amount">, Rn, Rd>;

struct AND : row<"AND", "and", "00", op::bit_and> {};
struct ORR : row<"ORR", "orr", "01", op::bit_or> {};
struct EOR : row<"EOR", "eor", "10", op::bit_xor> {};
struct TST : row<"TST", "tst", "11", op::bit_and> {}; // It only sets the flags: see conditions.hpp.

// These invert their second operand.
struct BIC : row<"BIC", "bic", "00", op::bit_and> {};
struct ORN : row<"ORN", "orn", "01", op::bit_or> {};
struct EON : row<"EON", "eon", "10", op::bit_xor> {};

template <class Row, class W>
struct LOGICri : binary_format<Row, W, "ri", "#$k",  bitmask<W>, logical_immediate<Row, W, rn<W>, rd<W>>> {};
template <class Row, class W>
struct LOGICrs : binary_format<Row, W, "rs", "$op2", shifted<W>, logical_shifted<Row, W, "0", rn<W>, rd<W>>> {};
template <class Row, class W>
struct LOGICrn : binary_format<Row, W, "rs", "$op2", inverted<shifted<W>>,
    logical_shifted<Row, W, "1", rn<W>, rd<W>>> {};

template <class W>
struct MVN : instruction<name<"MVN", W::suffix>, assembly<"mvn $rd, $op2">,
    computes<W, inverted<shifted<W>>>, encoding<logical_shifted<ORN, W, "1", zr, rd<W>>>> {};

template <class W>
struct MOVrr : instruction<name<"MOV", W::suffix, "rr">, assembly<"mov $rd, $rm">,
    meaning<set<rd<W>, zero_or<"rm", W>>>,
    encoded_as<sf<W>, binary<"0101010000">, zero_or<"rm", W>, binary<"000000">, zr, rd<W>>> {};
// clang-format on

template <class W>
using logic_at =
    group<LOGICri<AND, W>, LOGICri<ORR, W>, LOGICri<EOR, W>, LOGICrs<AND, W>, LOGICrs<ORR, W>,
          LOGICrs<EOR, W>, LOGICrn<BIC, W>, LOGICrn<ORN, W>, LOGICrn<EON, W>, MVN<W>, MOVrr<W>>;

using logic = group<logic_at<w32>, logic_at<w64>>;

} // namespace ctisel::inline v1::aarch64
