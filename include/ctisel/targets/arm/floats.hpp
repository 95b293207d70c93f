// The floating-point extension: FPv4 with single precision, and FPv5 with double precision too.
#pragma once

#include <ctisel/targets/arm/pairs.hpp>

namespace ctisel::inline v1::arm {

// clang-format off
/// A register's number has five bits, of which one lies apart: the lowest of a single's, the highest of a double's.
struct fp32 : shared::operand_size<32, f32, SPR> {
    static constexpr fixed_string letter = "S";
    static constexpr fixed_string type_text = ".f32";
    static constexpr fixed_string size_bit = "0";
    template <class Register> using four = part<Register, 4, 1>;
    template <class Register> using fifth = part<Register, 0>;
};

struct fp64 : shared::operand_size<64, f64, DPR> {
    static constexpr fixed_string letter = "D";
    static constexpr fixed_string type_text = ".f64";
    static constexpr fixed_string size_bit = "1";
    template <class Register> using four = part<Register, 3, 0>;
    template <class Register> using fifth = binary<"0">;
};

template <class F> using vd = out<"rd", typename F::written>;
template <class F> using vn = in<"rn", typename F::read>;
template <class F> using vm = in<"rm", typename F::read>;
template <class F> using vt = in<"rt", typename F::read>;

template <class F, class Register> using four  = typename F::template four<Register>;
template <class F, class Register> using fifth = typename F::template fifth<Register>;

/// `F` is the precision of the operation, and `To` and `From` are those of its destination and its last source.
template <class F, fixed_string Prefix, fixed_string Opc1, class Opc2, class Bit7, fixed_string Bit6,
          class To = F, class From = F, class Vd = vd<To>, class Vm = vm<From>>
using float_word = halfwords<binary<Prefix>, fifth<To, Vd>, binary<Opc1>, Opc2, four<To, Vd>, binary<"101">,
                             binary<F::size_bit>, Bit7, binary<Bit6>, fifth<From, Vm>, binary<"0">, four<From, Vm>>;

template <class F, fixed_string Mnemonic, fixed_string Prefix, fixed_string Opc1, fixed_string Bit6,
    template <class...> class Operation, unsigned Cycles = 1>
using float_binary = wide<joined<Mnemonic, F::type_text, " $rd, $rn, $rm">,
    pattern<set<vd<F>, Operation<vn<F>, vm<F>>>>, float_word<F, Prefix, Opc1, four<F, vn<F>>, fifth<F, vn<F>>, Bit6>,
    name<capitals<Mnemonic>, F::letter>, cycles<Cycles>>;

template <class F> struct VMUL : float_binary<F, "vmul", "111011100", "10", "0", op::fmul> {};
template <class F> struct VADD : float_binary<F, "vadd", "111011100", "11", "0", op::fadd> {};
template <class F> struct VSUB : float_binary<F, "vsub", "111011100", "11", "1", op::fsub> {};
template <class F> struct VDIV : float_binary<F, "vdiv", "111011101", "00", "0", op::fdiv, F::bits / 2> {};

template <class F, fixed_string Opc2, fixed_string Bit7, fixed_string Prefix = "111011101", class To = F,
    class From = F, class Vd = vd<To>>
using unary_word = float_word<F, Prefix, "11", binary<Opc2>, binary<Bit7>, "1", To, From, Vd>;

template <class F, fixed_string Mnemonic, fixed_string Opc2, fixed_string Bit7, class Effects, class... More>
using float_unary = wide<joined<Mnemonic, F::type_text, " $rd, $rm">, Effects, unary_word<F, Opc2, Bit7>,
    name<capitals<Mnemonic>, F::letter>, More...>;
template <class F, template <class...> class Operation> using applies = pattern<set<vd<F>, Operation<vm<F>>>>;

template <class F> struct VMOV   : float_unary<F, "vmov",   "0000", "0", meaning<set<vd<F>, vm<F>>>> {};
template <class F> struct VABS   : float_unary<F, "vabs",   "0000", "1", applies<F, op::fabs>> {};
template <class F> struct VNEG   : float_unary<F, "vneg",   "0001", "0", applies<F, op::fneg>> {};
template <class F> struct VSQRT  : float_unary<F, "vsqrt",  "0001", "1", applies<F, op::fsqrt>, cycles<F::bits / 2>> {};
template <class F> struct VRINTZ : float_unary<F, "vrintz", "0110", "1", applies<F, op::ftrunc>> {};

template <class F, fixed_string Mnemonic, fixed_string Opc2, template <class...> class Operation>
using directed_rounding = wide<joined<Mnemonic, F::type_text, " $rd, $rm">, applies<F, Operation>,
    unary_word<F, Opc2, "0", "111111101">, name<capitals<Mnemonic>, F::letter>>;

template <class F> struct VRINTN : directed_rounding<F, "vrintn", "1001", op::fnearest> {};
template <class F> struct VRINTP : directed_rounding<F, "vrintp", "1010", op::fceil> {};
template <class F> struct VRINTM : directed_rounding<F, "vrintm", "1011", op::ffloor> {};

template <class F, fixed_string Types, class To, class From, fixed_string Opc2, fixed_string Bit7, class Effects>
using conversion = wide<joined<"vcvt", Types, " $rd, $rm">, Effects, unary_word<F, Opc2, Bit7, "111011101", To, From>,
    name<"VCVT", capitals<Types>>>;

struct VCVT_WIDER : conversion<fp32, ".f64.f32", fp64, fp32, "0111", "1",
    pattern<set<vd<fp64>, op::fpromote<vm<fp32>>>>> {};
struct VCVT_NARROWER : conversion<fp64, ".f32.f64", fp32, fp64, "0111", "1",
    pattern<set<vd<fp32>, op::fdemote<vm<fp64>>>>> {};

/// The integer lies in a single-precision register.
template <class F, fixed_string Integer, fixed_string Bit7, template <class...> class Convert>
struct VCVT_FROM : conversion<F, joined<F::type_text, Integer>, F, fp32, "1000", Bit7,
    meaning<set<vd<F>, Convert<typename F::type, op::bitcast<i32, vm<fp32>>>>>> {};
template <class F, fixed_string Integer, fixed_string Opc2, template <class...> class Convert>
struct VCVT_TO : conversion<F, joined<Integer, F::type_text>, fp32, F, Opc2, "1",
    meaning<set<vd<fp32>, op::bitcast<f32, Convert<i32, vm<F>>>>>> {};

using copy_flags = halfwords<binary<"1110111011110001">, binary<"1111101000010000">>;

template <class F>
struct VCMP : instruction<pseudo, name<"VCMP", F::letter>,
    assembly<"vcmp", F::type_text, " $rn, $rm\nvmrs APSR_nzcv, fpscr">, bytes<8>, cycles<2>,
    operands<vn<F>, vm<F>>, float_flags<vn<F>, vm<F>>,
    encoding<unary_word<F, "0100", "0", "111011101", F, F, vn<F>>, copy_flags>> {};

template <class F, class Vd = out<"rd", typename F::written, tied_to<"rn">>>
struct VMOVcc : instruction<pseudo, name<"VMOVcc", F::letter>, assembly<"it $cc\nvmov$cc", F::type_text, " $rd, $rm">,
    bytes<6>, cycles<2>, pattern<set<Vd, op::select<cc, vm<F>, vn<F>>>>,
    encoding<if_then<>, unary_word<F, "0000", "0", "111011101", F, F, Vd>>> {};

// Moves between core and float registers.
template <fixed_string ToCore, class Sn, class Rt>
using single_move = halfwords<binary<"11101110000">, binary<ToCore>, four<fp32, Sn>, Rt, binary<"1010">,
    fifth<fp32, Sn>, binary<"0010000">>;
template <fixed_string ToCore, class Dm, class Rt, class Rt2>
using double_move = halfwords<binary<"11101100010">, binary<ToCore>, Rt2, Rt, binary<"10110001">, Dm>;

using double_bits = op::bitcast<i64, vm<fp64>>;

struct VMOVSR  : wide<"vmov $rd, $rm", pattern<set<vd<fp32>, op::bitcast<rm>>>, single_move<"0", vd<fp32>, rm>> {};
struct VMOVRS  : wide<"vmov $rd, $rm", meaning<set<rd, op::bitcast<i32, vm<fp32>>>>, single_move<"1", vm<fp32>, rd>> {};
struct VMOVDRR : wide<"vmov $rd, $rn, $rm", meaning<set<vd<fp64>, op::bitcast<f64, expand::from_halves<i64, rn, rm>>>>,
    double_move<"0", vd<fp64>, rn, rm>, cycles<2>> {};
struct VMOVRRD : wide<"vmov $rd, $rd2, $rm",
    meaning<set<rd, op::trunc<i32, double_bits>>, set<rd2, expand::upper_half<i32, double_bits>>>,
    double_move<"1", vm<fp64>, rd, rd2>, cycles<2>> {};

// These need an aligned address.
template <class F, fixed_string Kind, class Rn, class Vd, class Words>
using float_access = halfwords<binary<"1110110">, part<lit<shared::layouts::binary_value<Kind>>, 3, 2>, fifth<F, Vd>,
    part<lit<shared::layouts::binary_value<Kind>>, 1, 0>, Rn, four<F, Vd>, binary<"101">, binary<F::size_bit>,
    bits<8, Words>>;
using word_offset = op::lshr<pair_offset, lit<2>>;

template <class F> struct VLDR : wide<"vldr $rd, [$rn, #$k]", pattern<set<vd<F>, op::load<first_word>>>,
    float_access<F, "1101", base, vd<F>, word_offset>, name<"VLDR", F::letter>, needs<aligned_accesses>, cycles<2>> {};
template <class F> struct VSTR : wide<"vstr $rt, [$rn, #$k]", pattern<op::store<first_word, vt<F>>>,
    float_access<F, "1100", base, vt<F>, word_offset>, name<"VSTR", F::letter>, needs<aligned_accesses>> {};

using pushed_double = op::sub<sp, lit<8, i32>>;

struct VPUSH : wide<"vpush {$rt}", meaning<op::store<pushed_double, vt<fp64>>, set<sp, pushed_double>>,
    float_access<fp64, "1010", lit<13>, vt<fp64>, lit<2>>> {};
struct VPOP  : wide<"vpop {$rd}", meaning<set<vd<fp64>, op::load<f64, sp>>, set<sp, op::add<sp, lit<8, i32>>>>,
    float_access<fp64, "0111", lit<13>, vd<fp64>, lit<2>>> {};

template <class F, template <class...> class Predicate, class Code, class Opposite,
    class Test = Predicate<vn<F>, vm<F>>>
using float_comparison = rules<tested<Test, emit<VCMP<F>, vn<F>, vm<F>>, Code>,
    tested<op::bit_not<Test>, emit<VCMP<F>, vn<F>, vm<F>>, Opposite>>;

template <class F, template <class...> class Convert, class Instruction>
using from_integer = group<Instruction, lowered<Convert<typename F::type, rm>, emit<Instruction, emit<VMOVSR, rm>>>>;
template <class F, template <class...> class Convert, class Instruction>
using to_integer = group<Instruction, lowered<Convert<i32, vm<F>>, emit<VMOVRS, emit<Instruction, vm<F>>>>>;

template <class F>
using float_arithmetic = group<VMUL<F>, VADD<F>, VSUB<F>, VDIV<F>, VMOV<F>, VABS<F>, VNEG<F>, VSQRT<F>, VCMP<F>,
    VMOVcc<F>,
    from_integer<F, op::sint_to_float, VCVT_FROM<F, ".s32", "1", op::sint_to_float>>,
    from_integer<F, op::uint_to_float, VCVT_FROM<F, ".u32", "0", op::uint_to_float>>,
    to_integer<F, op::float_to_sint, VCVT_TO<F, ".s32", "1101", op::float_to_sint>>,
    to_integer<F, op::float_to_uint, VCVT_TO<F, ".u32", "1100", op::float_to_uint>>,
    float_comparison<F, op::feq, EQ, NE>, float_comparison<F, op::fne, NE, EQ>, float_comparison<F, op::flt, MI, PL>,
    float_comparison<F, op::fle, LS, HI>, float_comparison<F, op::fgt, GT, LE>, float_comparison<F, op::fge, GE, LT>,
    float_comparison<F, op::funordered, VS, VC>>;

template <class F>
using float_accesses = group<VLDR<F>, VSTR<F>,
    lowered<op::load<typename F::type, base>, needs<aligned_accesses>, emit<VLDR<F>, base, lit<0>>>,
    lowered<op::store<base, vt<F>>, needs<aligned_accesses>, emit<VSTR<F>, base, lit<0>, vt<F>>>>;

template <class F> using roundings = group<VRINTZ<F>, VRINTN<F>, VRINTP<F>, VRINTM<F>>;

template <class X, class Soft = in<"rm", SOFT<X>>, class Pair = in<"rm", SOFT_PAIR<X>>>
using float_registers = group<VMOVSR, VMOVRS, VMOVDRR, VMOVRRD, VPUSH, VPOP, float_accesses<fp32>, float_accesses<fp64>,
    lowered<Soft, emit<VMOVSR, Soft>>, lowered<vm<fp32>, yield<SOFT<X>, emit<VMOVRS, vm<fp32>>>>,
    lowered<Pair, emit<VMOVDRR, low<Pair>, high<Pair>>>,
    with_doubles<X, lowered<vm<fp64>, emit<VMOVRRD, into<"low", "high">, vm<fp64>>, both_halves<SOFT_PAIR<X>>>>>;

/// Floats in core registers are only bits.
template <class X, class Soft = in<"rm", SOFT<X>>, class Pair = in<"rm", SOFT_PAIR<X>>, class Single = imm<"k", f32>,
    class Double = imm<"k", f64>>
using soft_floats = rules<
    lowered<op::bitcast<f32, wm<X>>, yield<SOFT<X>, wm<X>>>, lowered<op::bitcast<i32, Soft>, yield<WORD<X>, Soft>>,
    lowered<op::bitcast<f64, pm<X>>, yield<SOFT_PAIR<X>, low<pm<X>>, high<pm<X>>>>,
    lowered<op::bitcast<i64, Pair>,  yield<PAIR<X>, low<Pair>, high<Pair>>>,
    lowered<Single, yield<SOFT<X>, emit<LDR_CONSTANT<X>, op::sext32<Single>>>>,
    lowered<Double, yield<SOFT_PAIR<X>, emit<LDR_CONSTANT<X>, op::sext32<Double>>,
        emit<LDR_CONSTANT<X>, op::ashr<Double, lit<32>>>>>>;

template <class X>
using floats = group<soft_floats<X>, with<X, single_precision, float_registers<X>, float_arithmetic<fp32>>,
    with<X, double_precision, float_arithmetic<fp64>, VCVT_WIDER, VCVT_NARROWER, roundings<fp32>, roundings<fp64>>>;
// clang-format on

} // namespace ctisel::inline v1::arm
