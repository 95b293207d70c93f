// The 32-bit instructions of ARMv7-M that compute.
#pragma once

#include <ctisel/targets/arm/operands.hpp>

namespace ctisel::inline v1::arm {

// clang-format off
// A modified immediate is a byte that is shifted, or repeated in two or in all four places.
template <class K> using as_unsigned = op::bit_and<K, lit<0xFFFFFFFF>>;
template <class K, std::int64_t Places, class Byte = low_byte<K>>
using repeats = op::eq<as_unsigned<K>, op::mul<Byte, lit<Places>>>;
template <class K> using second_byte = slice<K, 15, 8>;
template <class K> using is_one_byte = op::ult<op::lshr<as_unsigned<K>, op::bit_and<op::ctz<K>, lit<31>>>, lit<256>>;
template <class K>
using is_modified = op::bit_or<op::bit_or<op::bit_or<op::ult<K, lit<256>>, is_one_byte<K>>, repeats<K, 0x00010001>>,
                               op::bit_or<repeats<K, 0x01000100, second_byte<K>>, repeats<K, 0x01010101>>>;

using modified = constant<signed_bits<32>, where<is_modified<self>>>;

/// The manual's twelve bits for one.
template <class K, class U = as_unsigned<K>, class Zeros = op::bit_and<op::clz<U>, lit<31>>>
using modified_code = op::select<op::ult<U, lit<256>>, U,
    op::select<is_one_byte<K>, op::bit_or<op::shl<op::add<Zeros, lit<8>>, lit<7>>, slice<op::shl<U, Zeros>, 30, 24>>,
    op::select<repeats<K, 0x00010001>, op::bit_or<lit<0x100>, low_byte<K>>,
    op::bit_or<op::select<repeats<K, 0x01010101>, lit<0x300>, lit<0x200>>, second_byte<K>>>>>;

using none = binary<"1111">; ///< It stands where an instruction lacks a register.

template <fixed_string Opcode, class Rn, class Rd, class Twelve>
using with_imm12 = halfwords<binary<"11110">, part<Twelve, 11>, binary<Opcode>, Rn,
                             binary<"0">, part<Twelve, 10, 8>, Rd, part<Twelve, 7, 0>>;
template <fixed_string Opcode, class Rn, class Rd, class K = modified>
using with_modified = with_imm12<joined<"0", Opcode>, Rn, Rd, modified_code<K>>;
template <fixed_string Opcode, class Rn, class Rd, class Rm = rm, class Kind = lit<0>, class Count = lit<0>>
using with_register = halfwords<binary<"1110101">, binary<Opcode>, Rn,
                                binary<"0">, part<Count, 4, 2>, Rd, part<Count, 1, 0>, bits<2, Kind>, Rm>;

/// A register that is shifted by a constant, as the second operand.
struct shifted_register : nonterminal<holds<i32>> {};
using shifted = in<"op2", shifted_register>;

template <fixed_string Mnemonic, int Kind, class Value, class Count = amount>
using shifted_form = form<shifted_register, assembly<"$rm, ", Mnemonic, " #$k">, pattern<Value>,
    encoding<piece<"rm", rm>, piece<"kind", lit<Kind>>, piece<"count", Count>>>;

struct by_lsl : shifted_form<"lsl", 0b00, lsl<rm, amount>> {};
struct by_lsr : shifted_form<"lsr", 0b01, lsr<rm, amount>> {};
struct by_asr : shifted_form<"asr", 0b10, asr<rm, amount>> {};
struct by_ror : shifted_form<"ror", 0b11, op::rotr<rm, amount>> {};
struct turned_left : rule<op::rotl<rm, amount>, emit<by_ror, rm, op::sub<lit<32>, amount>>> {};

template <fixed_string Opcode, class Rn, class Rd>
using with_shifted =
    with_register<Opcode, Rn, Rd, piece_of<shifted, "rm">, piece_of<shifted, "kind">, piece_of<shifted, "count">>;

template <fixed_string Text, class Effects, class Layout, class... More>
using wide = instruction<assembly<Text>, Effects, encoding<Layout>, More...>;

template <class Value> using computes = pattern<set<rd, Value>>;

/// A row of the manual's table of data-processing instructions. The code is its opcode and its S bit.
template <fixed_string Name, fixed_string Mnemonic, fixed_string Code, template <class, class> class Effects>
struct row {
    static constexpr auto title = Name;
    static constexpr auto mnemonic = Mnemonic;
    static constexpr auto code = Code;
    template <class A, class B> using effects = Effects<A, B>;
};

template <template <class...> class Operation>
struct plain { template <class A, class B> using of = computes<Operation<A, B>>; };

template <class A, class B> using reversed        = computes<op::sub<B, A>>;
template <class A, class B> using adds_flags      = group<meaning<set<rd, op::add<A, B>>>, sum_flags<A, B>>;
template <class A, class B> using subtracts_flags = group<meaning<set<rd, op::sub<A, B>>>, difference_flags<A, B>>;
template <class A, class B> using adds_carry      = meaning<set<rd, with_carry<A, B>>>;
template <class A, class B> using borrows         = meaning<set<rd, with_borrow<A, B>>>;
template <class A, class B> using borrows_flags   = group<borrows<A, B>, carry_flags<A, op::bit_not<B>>>;
template <class A, class B> using tests_bits      = shift_flags<op::bit_and<A, B>>;
template <class A, class B> using compares        = difference_flags<A, B>;
template <class A, class B> using compares_sum    = sum_flags<A, B>;

struct AND  : row<"AND",  "and",    "00000", plain<op::bit_and>::of> {};
struct BIC  : row<"BIC",  "bic",    "00010", plain<and_not>::of> {};
struct ORR  : row<"ORR",  "orr",    "00100", plain<op::bit_or>::of> {};
struct ORN  : row<"ORN",  "orn",    "00110", plain<or_not>::of> {};
struct EOR  : row<"EOR",  "eor",    "01000", plain<op::bit_xor>::of> {};
struct ADD  : row<"ADD",  "add.w",  "10000", plain<op::add>::of> {};
struct ADDS : row<"ADDS", "adds.w", "10001", adds_flags> {};
struct ADC  : row<"ADC",  "adc",    "10100", adds_carry> {};
struct SBC  : row<"SBC",  "sbc",    "10110", borrows> {};
struct SBCS : row<"SBCS", "sbcs.w", "10111", borrows_flags> {};
struct SUB  : row<"SUB",  "sub.w",  "11010", plain<op::sub>::of> {};
struct SUBS : row<"SUBS", "subs.w", "11011", subtracts_flags> {};
struct RSB  : row<"RSB",  "rsb",    "11100", reversed> {};

// These have no destination.
struct TST : row<"TST", "tst.w", "00001", tests_bits> {};
struct CMN : row<"CMN", "cmn.w", "10001", compares_sum> {};
struct CMP : row<"CMP", "cmp.w", "11011", compares> {};

template <class Row, fixed_string Letters, fixed_string Text, class Second, class Layout, class... Rd>
using from_row = wide<joined<Row::mnemonic, " ", Text>, typename Row::template effects<rn, Second>, Layout,
    name<Row::title, Letters>, operands<Rd..., rn, Second>>;

template <class Row>
struct ri : from_row<Row, "ri", "$rd, $rn, #$k", modified, with_modified<Row::code, rn, rd>, rd> {};
template <class Row> struct rr : from_row<Row, "rr", "$rd, $rn, $rm", rm, with_register<Row::code, rn, rd>, rd> {};
template <class Row> struct rs : from_row<Row, "rs", "$rd, $rn, $op2", shifted, with_shifted<Row::code, rn, rd>, rd> {};

template <class Row> struct test_i : from_row<Row, "ri", "$rn, #$k",  modified, with_modified<Row::code, rn, none>> {};
template <class Row> struct test_r : from_row<Row, "rr", "$rn, $rm",  rm,       with_register<Row::code, rn, none>> {};
template <class Row> struct test_s : from_row<Row, "rs", "$rn, $op2", shifted,  with_shifted<Row::code, rn, none>> {};

using imm12 = up_to<4095>;
using imm16 = up_to<65535>;

template <fixed_string Opcode, class Half, class Rd = rd>
using with_imm16 = with_imm12<Opcode, part<Half, 15, 12>, Rd, Half>;

struct MOVi : wide<"mov.w $rd, #$k", computes<modified>, with_modified<"00100", none, rd>, priority<2>> {};
struct MOVW : wide<"movw $rd, #$k",  computes<imm16>,                         with_imm16<"100100", imm16>> {};
struct MVNi : wide<"mvn $rd, #$k",   meaning<set<rd, op::bit_not<modified>>>, with_modified<"00110", none, rd>> {};
struct MVNr : wide<"mvn $rd, $rm",   computes<inverted<rm>>,                  with_register<"00110", none, rd>> {};

template <fixed_string Mnemonic, fixed_string Opcode, template <class...> class Operation>
using plain_immediate = wide<joined<Mnemonic, " $rd, $rn, #$k">, computes<Operation<rn, imm12>>,
                             with_imm12<Opcode, rn, rd, imm12>, priority<-1>>;

struct ADDW : plain_immediate<"addw", "100000", op::add> {};
struct SUBW : plain_immediate<"subw", "101010", op::sub> {};

template <fixed_string Mnemonic, int Kind, template <class...> class Shift>
using shift_by_constant = wide<joined<Mnemonic, " $rd, $rn, #$k">, computes<Shift<rn, amount>>,
    with_register<"00100", none, rd, rn, lit<Kind>, amount>>;

struct LSLi : shift_by_constant<"lsl", 0b00, lsl> {};
struct LSRi : shift_by_constant<"lsr", 0b01, lsr> {};
struct ASRi : shift_by_constant<"asr", 0b10, asr> {};
struct RORi : shift_by_constant<"ror", 0b11, op::rotr> {};

/// The instructions that have only registers.
template <fixed_string Text, class Effects, fixed_string Opcode, class Rn, class Ra, fixed_string Opcode2,
          class... More>
using on_registers =
    wide<Text, Effects, halfwords<binary<"11111">, binary<Opcode>, Rn, Ra, rd, binary<Opcode2>, rm>, More...>;

template <fixed_string Mnemonic, fixed_string Opcode, fixed_string Opcode2, class Value, class... More>
using of_one = on_registers<joined<Mnemonic, " $rd, $rm">, computes<Value>, Opcode, rm, none, Opcode2, More...>;
template <fixed_string Mnemonic, fixed_string Opcode, fixed_string Opcode2, class Value, class... More>
using of_two = on_registers<joined<Mnemonic, " $rd, $rn, $rm">, computes<Value>, Opcode, rn, none, Opcode2, More...>;
template <fixed_string Mnemonic, fixed_string Opcode, fixed_string Opcode2, class Value>
using of_three = on_registers<joined<Mnemonic, " $rd, $rn, $rm, $ra">, computes<Value>, Opcode, rn, ra, Opcode2>;
template <fixed_string Mnemonic, fixed_string Opcode, class Value, class... More>
using extension = on_registers<joined<Mnemonic, " $rd, $rm">, computes<Value>, Opcode, none, none, "1000", More...>;

template <class Value> using exactly = meaning<set<rd, Value>>;

struct LSLr : of_two<"lsl", "0100000", "0000", op::shl<rn, rm>,  exactly<shifted_left<rn, rm>>> {};
struct LSRr : of_two<"lsr", "0100010", "0000", op::lshr<rn, rm>, exactly<shifted_right<rn, rm>>> {};
struct ASRr : of_two<"asr", "0100100", "0000", op::ashr<rn, rm>, exactly<shifted_with_sign<rn, rm>>> {};
struct RORr : of_two<"ror", "0100110", "0000", op::rotr<rn, rm>> {};

struct SXTH : extension<"sxth.w", "0100000", op::sext16<rm>> {};
struct UXTH : extension<"uxth.w", "0100001", low_half<rm>, priority<2>> {};
struct SXTB : extension<"sxtb.w", "0100100", op::sext8<rm>> {};
struct UXTB : extension<"uxtb.w", "0100101", low_byte<rm>, priority<2>> {};

struct REV : of_one<"rev.w", "0101001", "1000", op::byte_swap<rm>> {};
struct CLZ : of_one<"clz",   "0101011", "1000", op::clz<rm>> {};

/// No operation reverses bits, so this is one instruction.
struct CTZ : instruction<pseudo, assembly<"rbit $rd, $rm\nclz $rd, $rd">, bytes<8>, cycles<2>, computes<op::ctz<rm>>,
    encoding<halfwords<binary<"111110101001">, rm, none, rd, binary<"1010">, rm>,
             halfwords<binary<"111110101011">, rd, none, rd, binary<"1000">, rd>>> {};

struct MUL  : of_two<"mul",   "0110000", "0000", op::mul<rn, rm>> {};
struct MLA  : of_three<"mla", "0110000", "0000", op::add<op::mul<rn, rm>, ra>> {};
struct MLS  : of_three<"mls", "0110000", "0001", op::sub<ra, op::mul<rn, rm>>> {};
struct SDIV : of_two<"sdiv",  "0111001", "1111", op::sdiv<rn, rm>, cycles<12>> {};
struct UDIV : of_two<"udiv",  "0111011", "1111", op::udiv<rn, rm>, cycles<12>> {};

template <fixed_string Mnemonic, fixed_string Opcode, template <class...> class Upper, class Low = out<"low", GPR>>
using long_multiply = on_registers<joined<Mnemonic, " $low, $rd, $rn, $rm">,
    meaning<set<Low, op::mul<rn, rm>>, set<rd, Upper<rn, rm>>>, Opcode, rn, Low, "0000", operands<Low, rd, rn, rm>>;

struct SMULL : long_multiply<"smull", "0111000", op::smul_high> {};
struct UMULL : long_multiply<"umull", "0111010", op::umul_high> {};

using lsb = imm<"lsb", i32, range<0, 31>>;
using width = imm<"width", i32, range<1, 31>>;

struct UBFX : wide<"ubfx $rd, $rn, #$lsb, #$width",
    meaning<set<rd, op::bit_and<op::lshr<rn, lsb>, op::sub<op::shl<lit<1>, width>, lit<1>>>>>,
    halfwords<binary<"111100111100">, rn, binary<"0">, part<lsb, 4, 2>, rd, part<lsb, 1, 0>, binary<"0">,
              bits<5, op::sub<checked<op::add<lsb, width>, range<1, 32>>, op::add<lsb, lit<1>>>>>> {};

// ARMv7E-M adds these.
struct SXTAH  : of_two<"sxtah",  "0100000", "1000", op::add<rn, op::sext16<rm>>> {};
struct UXTAH  : of_two<"uxtah",  "0100001", "1000", op::add<rn, low_half<rm>>> {};
struct SXTAB  : of_two<"sxtab",  "0100100", "1000", op::add<rn, op::sext8<rm>>> {};
struct UXTAB  : of_two<"uxtab",  "0100101", "1000", op::add<rn, low_byte<rm>>> {};
struct SMULBB : of_two<"smulbb", "0110001", "0000", op::mul<op::sext16<rn>, op::sext16<rm>>> {};
struct SMMUL  : of_two<"smmul",  "0110101", "0000", op::smul_high<rn, rm>, priority<1>> {};

template <class... Rows> using three_ways = group<ri<Rows>..., rr<Rows>..., rs<Rows>...>;

using wide_instructions = group<by_lsl, by_lsr, by_asr, by_ror, turned_left,
    three_ways<AND, ORR, EOR, ADD, SUB, BIC, ORN>, ri<RSB>, rs<RSB>, family<ri, ADDS, SUBS, ADC>,
    family<rr, ADDS, SUBS, ADC, SBC, SBCS>, family<test_i, TST, CMN, CMP>, family<test_r, TST, CMP>, test_s<CMP>,
    MOVi, MVNi, MVNr, MOVW, ADDW, SUBW, LSLi, LSRi, ASRi, RORi, LSLr, LSRr, ASRr, RORr,
    SXTH, UXTH, SXTB, UXTB, REV, CLZ, CTZ, MUL, MLA, MLS, SDIV, UDIV, SMULL, UMULL, UBFX>;

using dsp_instructions = group<SXTAH, UXTAH, SXTAB, UXTAB, SMMUL, SMULBB>;
// clang-format on

} // namespace ctisel::inline v1::arm
