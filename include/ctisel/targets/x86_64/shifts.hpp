// Shifts and rotations: by an immediate, by CL, and BMI2's forms that leave their operand alone.
#pragma once

#include <ctisel/targets/x86_64/moves.hpp>

namespace ctisel::inline v1::x86_64 {

template <class W>
using shift_count = imm<"k", type_of<W>, range<1, W::bits - 1>>;

/// OF is defined only for a count of one.
template <class W, class Overflow>
using overflow_if_one =
    set<OF, op::select<op::eq<shift_count<W>, lit<1>>, Overflow, op::undefined<i1>>>;

template <class Value>
using top_bits_differ = is_negative<op::bit_xor<Value, op::shl<Value, lit<1>>>>;

/// The carry is the last bit that leaves the register. `Before` is the value one step earlier.
template <class W, class Before = op::shl<ra<W>, op::sub<shift_count<W>, lit<1>>>>
using left_flags =
    meaning<set<CF, is_negative<Before>>, overflow_if_one<W, top_bits_differ<ra<W>>>>;
template <class W, class Overflow, class Before = op::lshr<ra<W>, op::sub<shift_count<W>, lit<1>>>>
using right_flags = meaning<set<CF, is_odd<Before>>, overflow_if_one<W, Overflow>>;

template <fixed_string Mnemonic, unsigned Digit, template <class...> class Operation>
struct shift_row : shared::row<capitals<Mnemonic>, Mnemonic, Operation> {
    static constexpr unsigned digit = Digit;
    template <class W>
    using by_immediate = Operation<ra<W>, shift_count<W>>;
    /// A count of zero in CL leaves the flags as they were. To say so would make every shift by CL
    /// a reader of the flags, so it is said to clobber them instead.
    using may_change = clobbers_flags;
};

struct ROL : shift_row<"rol", 0, op::rotl> {
    using may_change = clobbers<CF, OF>;
    template <class W>
    using flags = left_flags<W>;
};
struct ROR : shift_row<"ror", 1, op::rotr> {
    using may_change = clobbers<CF, OF>;
    template <class W>
    using flags = right_flags<W, top_bits_differ<by_immediate<W>>>;
};
struct SHL : shift_row<"shl", 4, op::masked_shl> {
    static constexpr vex_prefix prefix = vex_prefix::x66;
    template <class W>
    using flags = meaning<result_flags<by_immediate<W>>, left_flags<W>>;
};
struct SHR : shift_row<"shr", 5, op::masked_lshr> {
    static constexpr vex_prefix prefix = vex_prefix::xF2;
    template <class W>
    using flags = meaning<result_flags<by_immediate<W>>, right_flags<W, is_negative<ra<W>>>>;
};
struct SAR : shift_row<"sar", 7, op::masked_ashr> {
    static constexpr vex_prefix prefix = vex_prefix::xF3;
    template <class W>
    using flags = meaning<result_flags<by_immediate<W>>, right_flags<W, lit<0, i1>>>;
};

template <class W>
using count_in_cl = in<"b", typename W::read, fixed<W::counter>>;

// clang-format off
template <class Row, class W, class K = shift_count<W>, class Digit = lit<Row::digit>>
struct SHIFTri : instruction<name<Row::title, W::suffix, "ri">, assembly<Row::mnemonic, " $rd, $k">,
    bytes<3 + W::extra>, updates<W, result_of<Row, ra<W>, K>>, typename Row::template flags<W>,
    encoding<only_if<op::eq<K, lit<1>>, direct<sized<W, 0xD1>, Digit, rd<W>>>,
             only_if<op::ne<K, lit<1>>, direct<sized<W, 0xC1>, Digit, rd<W>>, octet<K>>>> {};

template <class Row, class W>
struct SHIFTrCL : instruction<name<Row::title, W::suffix, "rCL">, assembly<Row::mnemonic, " $rd, cl">,
    bytes<2 + W::extra>, cycles<3>, updates<W, result_of<Row, ra<W>, count_in_cl<W>>>, typename Row::may_change,
    encoding<direct<sized<W, 0xD3>, lit<Row::digit>, rd<W>>>> {};

template <class Row, class W>
struct SHIFTXrr : vex_format<joined<Row::mnemonic, "x">, W, "$rd, $a, $b", Row::prefix, 0xF7, rd<W>, rb<W>, ra<W>,
    needs<BMI2>, computes<W, result_of<Row, ra<W>, rb<W>>>> {};

template <class W>
struct RORXri : instruction<name<"RORX", W::suffix, "ri">, assembly<"rorx $rd, $a, $k">,
    needs<BMI2>, bytes<6>, priority<1>, computes<W, op::rotr<ra<W>, shift_count<W>>>,
    encoding<vex<W, vex_prefix::xF2, vex_map::x0F3A, 0xF0, rd<W>, lit<0>, ra<W>>, octet<shift_count<W>>>> {};
// clang-format on

template <class W>
struct rotate_left_by_rorx : rule<op::rotl<ra<W>, shift_count<W>>, needs<BMI2>, priority<1>,
                                  emit<RORXri<W>, ra<W>, op::sub<lit<W::bits>, shift_count<W>>>> {};

template <class W>
using oversized_count =
    imm<"k", type_of<W>, where<op::uge<self, lit<W::bits>>>, where<modulo_width<W, self>>>;

template <class Row, class W>
struct reduce_count : rule<result_of<Row, ra<W>, oversized_count<W>>,
                           emit<SHIFTri<Row, W>, ra<W>, modulo_width<W, oversized_count<W>>>> {};

/// A shift that masks its count also serves for the plain one, which leaves large counts undefined.
template <template <class...> class Plain, class Instruction, class W, class Count, class... Needs>
struct plain_shift : rule<Plain<ra<W>, Count>, Needs..., emit<Instruction, ra<W>, Count>> {};

template <class Row, class W>
using rotation_forms = group<SHIFTri<Row, W>, SHIFTrCL<Row, W>, reduce_count<Row, W>>;

template <class Row, template <class...> class Plain, class W>
using shift_forms = group<rotation_forms<Row, W>, SHIFTXrr<Row, W>,
                          plain_shift<Plain, SHIFTri<Row, W>, W, shift_count<W>>,
                          plain_shift<Plain, SHIFTrCL<Row, W>, W, rb<W>>,
                          plain_shift<Plain, SHIFTXrr<Row, W>, W, rb<W>, needs<BMI2>>>;

template <class W>
using shifts_at = group<rotation_forms<ROL, W>, rotation_forms<ROR, W>,
                        shift_forms<SHL, op::shl, W>, shift_forms<SHR, op::lshr, W>,
                        shift_forms<SAR, op::ashr, W>, RORXri<W>, rotate_left_by_rorx<W>>;

using shifts = group<shifts_at<w32>, shifts_at<w64>>;

} // namespace ctisel::inline v1::x86_64
