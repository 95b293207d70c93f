#!/usr/bin/env python3
"""What td2ctisel makes of the constructs that real targets have."""

import ctypes
import random
import re
import shutil
import sys
import unittest
from functools import cache
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.append(str(Path(__file__).resolve().parent.parent / "project"))

from judge import CORPUS, HERE  # noqa: E402
from project import INCLUDE, ROOT, ProjectTest  # noqa: E402
from tablegen_import import c_reader, command_line, expressions  # noqa: E402
from tablegen_import import guards, target, tblgen  # noqa: E402
from tablegen_import.errors import BadUsage, Unreadable  # noqa: E402
from tablegen_import.options import Offsets, Options  # noqa: E402

WREN = HERE / "wren.td"
WREN_OPTIONS = ("--base-offset", "addr=-128..127", "--print", "mem=$1($0)", "--print", "i16imm=#$0",
                "--reserve", "r7")
TERN = HERE / "tern.td"
TERN_OPTIONS = ("--address", "indexed=reg,reg", "--address", "near=-16..15,reg,0",
                "--address", "stacked=slot,0",
                "--base-offset", "plain", "--print", "displaced=$0($1)", "--stack-pointer", "sp",
                "--conditional", "TernBranch=TernCompare,TernChoose=TernCompare,TernFused",
                "--condition-codes", "eq=0,ne=1,ult=2,slt=5,uge=7")


@cache
def records_of(file):
    return tblgen.read(file, [CORPUS]).records


def words(text):
    return " ".join(text.replace("//", "").split()).replace("< ", "<")


def imported(file, **options):
    return words(target.translate(records_of(file), Options(**options)).text())


def run_wren(text, data):
    """Calls a function with the data's address and length. What it calls triples its argument."""
    lines = [re.split(r"[ ,()]+", line.strip(")")) for line in text.splitlines()]
    registers = {f"r{n}": value for n, value in enumerate([0, len(data), 2, 3, 4, 5, 6, 0x1000])}
    memory, at = {2 * n: each for n, each in enumerate(data)}, 0
    for _ in range(10000):
        (name, *operands), at = lines[at], at + 1
        values = [registers.get(each) if each[0] == "r" else int(each.lstrip("#"))
                  for each in operands if re.fullmatch(r"r\d|#?-?\d+", each)]
        match name, values:
            case "ret", _:
                assert [registers[each] for each in ("r4", "r5", "r7")] == [4, 5, 0x1000]
                return (registers["r0"] | registers["r1"] << 16,
                        [memory[2 * n] for n in range(len(data))])
            case "call", _:
                registers |= dict(r0=registers["r0"] * 3 % 0x10000, r1=9, r2=9, r3=9, r6=9)
            case ("jump", []) | ("bnez", [_]) if all(values):
                at = lines.index([f"{operands[-1]}:"])
            case "st", [value, offset, base]:
                memory[base + offset] = value
            case "ld", [_, offset, base]:
                registers[operands[0]] = memory[base + offset]
            case "mov", [_, value]:
                registers[operands[0]] = value % 0x10000
            case _, [_, a, b]:
                registers[operands[0]] = {"add": a + b, "or": a | b, "xor": a ^ b,
                                          "sltu": a < b}[name] % 0x10000
    raise AssertionError("the function does not return")


class ReadsCpp(ProjectTest):
    PRELUDE = """
        #include <bit>
        #include <cassert>
        #include <cstdint>
        struct Node {
            std::int64_t value;
            std::int64_t getSExtValue() const { return value; }
            std::uint64_t getZExtValue() const { return std::uint32_t(value); }
        };
        template <int N> bool isInt(std::int64_t x) { return x >> (N - 1) == x >> 63; }
        template <int N> bool isUInt(std::uint64_t x) { return x < 1UL << N; }
        template <int N, int S> bool isShiftedUInt(std::uint64_t x) {
            return isUInt<N + S>(x) && x % (1 << S) == 0;
        }
        template <int N> std::int64_t SignExtend64(std::uint64_t x) {
            return std::int64_t(x << (64 - N)) >> (64 - N);
        }
        bool isPowerOf2_32(std::uint32_t x) { return std::has_single_bit(x); }
        bool isMask_32(std::uint32_t x) { return x != 0 && std::countr_one(x) == std::popcount(x); }
        unsigned Log2_32(std::uint32_t x) { return 31 - std::countl_zero(x); }
        namespace llvm { using std::countl_zero, std::countr_zero, std::popcount; }
        """
    PREDICATES = (
        "return isInt<12>(Imm) && Imm != -2048 || Imm == 2048;",
        "return isUInt<3>(Imm - 1);", "return isUInt<8>(-Imm - 1);",
        "return isShiftedUInt<22, 10>(~(unsigned)N->getZExtValue());",
        "return N->getZExtValue() >= 0xFFFF0000UL;", "return Imm < 0x80000000;",
        "return (int)Imm < 0x80000000;", "return N->getZExtValue() < 64;",
        "uint32_t v = N->getZExtValue(); return (-v) % 4 == 0 && (-v) / 4 <= 11; // Words.",
        "return (uint32_t)Imm == (unsigned short)Imm;", "return Imm % 3 == -1 || Imm / 5 == -2;",
        "return Imm >= 0 && (Imm & 0x3 == 0);", "return isPowerOf2_32(uint8_t(~Imm));",
        "return isMask_32(Imm);", "return Log2_32(Imm) > 4;", "return 010 == (int8_t)Imm >> 1;",
        "return llvm::countr_zero(uint16_t(Imm)) + llvm::countl_zero(uint32_t(Imm)) == 32;",
        "return !isInt<12>(Imm) && isInt<16>(Imm - SignExtend64<12>(Imm));",
        "return (Imm < 0 ? -1 : 1u) > 5;", "return static_cast<short>(Imm * 3) << 2 < 0;",
        "if (Imm < 0) return false; else if (Imm & 1) { return Imm < 9; } return Imm > 100;",
        "switch (Imm) { case -1: case 2: return 1; default: return Imm > 9; case 16: return 0; }")

    def test_predicates_mean_what_the_compiler_says(self):
        source = self.PRELUDE + "".join(
            f'extern "C" bool test{number}(std::int64_t Imm) {{\n'
            f"const Node node{{Imm}}, *N = &node; {code}\n}}\n"
            for number, code in enumerate(self.PREDICATES))
        (self.folder / "tests.cpp").write_text(source)
        self.compile("-w", "-shared", "-fPIC", "tests.cpp", "-o", "tests.so")
        library, generator = ctypes.CDLL(self.folder / "tests.so"), random.Random(1)
        values = [*range(-70, 130), *(generator.getrandbits(32) for _ in range(50)),
                  *(sign * (1 << bit) + step for bit in range(32) for sign in (1, -1)
                    for step in (-1, 0, 1))]
        for number, code in enumerate(self.PREDICATES):
            compiled = getattr(library, f"test{number}")
            compiled.argtypes, compiled.restype = [ctypes.c_int64], ctypes.c_bool
            test = c_reader.read_predicate(code, c_reader.Constant(guards.SELF, 32))
            for value in (expressions.signed(each, 32) for each in values):
                self.assertEqual(self.evaluate(test, value), compiled(value), f"{code} at {value}")

    def evaluate(self, expression, value):
        if not isinstance(expression, expressions.Apply):
            return value if expression == guards.SELF else expression
        paired = expressions.in_pairs(expression)
        return expressions.apply(paired.name, *(self.evaluate(e, value) for e in paired.operands))

    def test_simple_predicates_are_plain_guards(self):
        for code, expected in (
                ("return isShiftedInt<8, 2>(Imm);", "signed_bits<10> multiple_of<4>"),
                ("return -3 < Imm && Imm <= 9;", "range<-2, 9>"),
                ("return isUInt<3>(Imm - 1);", "range<1, 8>"),
                ("return N->hasOneUse() && N->getZExtValue() < 64;", "unsigned_bits<6>"),
                ("return Imm == 1 || N->getZExtValue() == ISD::SETEQ;", "one_of<1, 17>"),
                ("return N->getZExtValue() < 200;",
                 "where<op::ult<op::bit_and<self, lit<0xff>>, lit<200>>>")):
            test = c_reader.read_predicate(code, c_reader.Constant(guards.SELF, 8))
            self.assertEqual(" ".join(map(str, guards.spell_guards(test, 8))), expected)

    def test_transforms_are_extended_from_their_result_type(self):
        for code, value, expected in (
                ("return DAG->getTargetConstant(N->getZExtValue() >> 16, L, MVT::i32);", -1, 65535),
                ("return DAG->getTargetConstant(N->getZExtValue(), L, MVT::i8);", 200, -56),
                ("return DAG->getTargetConstant(-N->getAPIntValue(), L, MVT::i32);", 5, -5),
                ("uint32_t v = N->getZExtValue(); return getI32Imm(-v / 4, L);", -8, 2),
                ("if (N->getSExtValue() < 0) return getImm(N, 1); return getImm(N, 2);", 0, 2)):
            computed = c_reader.read_transform(code, c_reader.Constant(guards.SELF, 32))
            self.assertEqual(self.evaluate(computed.value, value), expected, code)

    def test_other_code_is_left_to_a_hook(self):
        for code in ("return fits(N);", "return Imm", "for (;;) {}", "Imm++; return Imm;", "",
                     "int Imm = 1; return Imm;", "return Subtarget->hasX();", "return 1.5;",
                     "return Imm / 0;", "return N->getZExtValue() == 1;", "return (char)Imm;"):
            with self.assertRaises(Unreadable, msg=code):
                c_reader.read_predicate(code, c_reader.Constant(guards.SELF, None))


class Imports(ProjectTest):
    def case(self, text):
        (self.folder / "case.td").write_text(text)
        return self.folder / "case.td"

    def assert_has(self, header, *pieces):
        for piece in pieces:
            self.assertIn(piece, header)

    def test_an_unedited_header_selects(self):
        self.execute(sys.executable, ROOT / "tools/td2ctisel", WREN, *WREN_OPTIONS, "--strict",
                     "-o", "wren.hpp")
        shutil.copy(HERE / "use_wren.cpp.in", self.folder / "use_wren.cpp")
        self.compile("-I", INCLUDE, "use_wren.cpp", "-o", "use_wren")
        self.assertEqual(self.execute("./use_wren"), (HERE / "use_wren.expected").read_text())

    def test_a_finished_target_compiles_a_function(self):
        self.execute(sys.executable, ROOT / "tools/td2ctisel", WREN, *WREN_OPTIONS,
                     "-o", "wren.hpp")
        shutil.copy(HERE / "finish_wren.cpp.in", self.folder / "finish_wren.cpp")
        self.compile("-I", INCLUDE, "finish_wren.cpp", "-o", "finish_wren")
        text = self.execute("./finish_wren")
        for data in ([7], [0xffff, 1, 0x8000, 0x9001], [0x7fff] * 5):
            total = sum(each * 3 % 0x10000 for each in data)
            self.assertEqual(run_wren(text, data), (total, [each * 3 % 0x10000 for each in data]))

    def test_options_supply_addresses_and_conditions(self):
        self.execute(sys.executable, ROOT / "tools/td2ctisel", TERN, *TERN_OPTIONS,
                     "-o", "tern.hpp")
        shutil.copy(HERE / "use_tern.cpp.in", self.folder / "use_tern.cpp")
        self.compile("-I", INCLUDE, "use_tern.cpp", "-o", "use_tern")
        self.assertEqual(self.execute("./use_tern"), (HERE / "use_tern.expected").read_text())

    def test_strict_checks_raise_no_false_alarm(self):
        twin = "def ADDF : Alu<add>;"
        self.assertIn(twin, TERN.read_text())
        case = self.case(TERN.read_text().replace(twin, "") + """
            def tiny : Operand<i32>, ImmLeaf<i32, [{ return isUInt<3>(Imm); }]>;
            def IDLE : Inst<(outs), (ins), "idle"> { let AddedComplexity = 5; }
            def splat : ComplexPattern<i32, 1, "selectSplat">;
            def SUBI : Inst<(outs GPR:$d), (ins GPR:$a, tiny:$k), "subi $d, $a, $k",
                            [(set GPR:$d, (sub GPR:$a, tiny:$k))]>;
            def : Pat<(sub GPR:$a, tglobaladdr:$k), (SUBI $a, tglobaladdr:$k)>;
            def : Pat<(sub frameindex:$slot, tiny:$k), (SUBI (i32 (to_slot $slot)), $k)>;
            def : Pat<(xor GPR:$a, (splat (i32 imm:$k))), (SUBI $a, imm:$k)>;
            def : Pat<(brcond GPR:$a, bb:$to), (BHS $a, (MOVI 1), bb:$to)>;
            def zero : PatLeaf<(imm), [{ return N->getSExtValue() == 0; }]>;
            def : Pat<(brcond (setne GPR:$b, zero), bb:$to), (BHS $b, (MOVI 1), bb:$to)>;
            class Short<bits<8> top, dag inputs, string text, list<dag> pattern = []>
                : Inst<(outs GPR:$d), inputs, text, pattern> {
              bits<2> d;
              bits<6> k;
              bits<16> Inst = {top, d, k};
            }
            let Constraints = "$a = $d" in {
              def SHLI : Short<4, (ins GPR:$a, i32imm:$k), "shli $d, $k",
                               [(set GPR:$d, (shl GPR:$a, (i32 imm:$k)))]>;
              def LANE : Short<5, (ins GPR:$a, tiny:$k, i32imm:$n), "lane $d[$n], $k",
                               [(set GPR:$d, (mul (and GPR:$a, tiny:$k), zero:$n))]>;
            }
            def POOL : Short<6, (ins tiny:$k, i32imm:$size), "pool $d, $k">;""")
        self.execute(sys.executable, ROOT / "tools/td2ctisel", case, "--strict", *TERN_OPTIONS[2:],
                     "-o", "strict.hpp")
        self.compile("-I", INCLUDE, "-fsyntax-only", "-xc++", "strict.hpp")

    def test_strict_checks_keep_a_printed_operand_that_is_not_encoded(self):
        case = self.case("""include "common.td"
            def CRC : Unary {
              let AsmString = "crc $d, $a";
              bits<2> a;
              bits<8> Inst = {0b000111, a};
            }""")
        self.assertNotIn("waive<", imported(case, strict=True))

    def test_a_twin_encodes_the_stack_pointer_and_the_slot(self):
        self.assert_has(
            imported(TERN, stack_pointer="sp", base_offsets={"plain": None}),
            "field<5, 4, slice<lit<3>, 1, 0>>", 'slice<checked<slot<"slot">, range<-8, 15>>, 3, 0>')
        self.assert_has(imported(TERN, base_offsets={"plain": None}), "see --stack-pointer: plain")

    def test_what_cannot_be_carried_has_a_note(self):
        self.assert_has(
            imported(TERN), "the address of a frame slot in a register: frame_address",
            "leave out an operand, and have unset bits: PEEK", "are not alike: ADDI",
            "besides a plain load or store: load_word", "when<hooks::add_like<")

    def test_wrong_addresses_and_conditions_are_refused(self):
        for message, options in (
                ("--address mem is not a ComplexPattern", {"addresses": {"mem": ["reg"]}}),
                ("needs a range", {"addresses": {"near": ["imm", "reg", 0]}}),
                ("--stack-pointer r9: no register class", {"stack_pointer": "r9"}),
                ("--conditional Jump: no pattern matches", {"conditionals": {"Jump": None}}),
                ("no pattern has the operands", {"conditionals": {"TernBranch": None}})):
            with self.assertRaisesRegex(BadUsage, message):
                imported(TERN, **options)
        for read, text in ((command_line.read_address, "at"), (command_line.read_address, "at=0"),
                           (command_line.read_address, "at=reg,4..1"),
                           (command_line.read_address, "at=slot,reg"),
                           (command_line.read_condition_code, "lt=1"),
                           (command_line.read_condition_code, "eq")):
            with self.assertRaisesRegex(BadUsage, "is not like"):
                read(text)

    def test_halves_are_split_and_joined(self):
        case = self.case("""include "common.td"
            def lo : SubRegIndex<32>;
            def hi : SubRegIndex<32, 32>;
            def Pairs : RegisterTuples<[lo, hi], [(add R0, R2), (add R1, R3)]>;
            def PAIR : RegisterClass<"Toy", [i64], 64, (add Pairs)>;
            def ZERO : Inst<(outs GPR:$d), (ins), [(set GPR:$d, 0)]>;
            def : Pat<(i32 (trunc (srl PAIR:$a, (i64 32)))), (EXTRACT_SUBREG $a, hi)>;
            def : Pat<(i32 (trunc PAIR:$a)), (EXTRACT_SUBREG $a, lo)>;
            def : Pat<(i64 (zext GPR:$a)), (REG_SEQUENCE PAIR, (ZERO), hi, $a, lo)>;
            def : Pat<(i64 (anyext GPR:$a)), (INSERT_SUBREG (i64 (IMPLICIT_DEF)), $a, lo)>;
            def : Pat<(and PAIR:$a, 0xffffffff), (INSERT_SUBREG $a, (ZERO), hi)>;""")
        self.assert_has(imported(case), "1 of 6 patterns", "REG_SEQUENCE (see --halves)")
        header = target.translate(records_of(case), Options(halves=True)).text()
        self.assert_has(
            words(header), "6 of 6 patterns", 'yield<GPR, high<in<"a", PAIR>>>',
            'yield<GPR, low<in<"a", PAIR>>>', 'yield<PAIR, in<"a", GPR>, emit<ZERO>>',
            'yield<PAIR, low<in<"a", PAIR>>, emit<ZERO>>')
        (self.folder / "halves.hpp").write_text(header)
        self.compile("-I", INCLUDE, "-fsyntax-only", "-xc++", "halves.hpp")

    def test_a_half_that_can_hold_the_whole_is_not_joined(self):
        case = self.case("""include "common.td"
            foreach i = 0...1 in def X#i : Reg<"x"#i>;
            def XR : RegisterClass<"Toy", [i32, i64], 32, (add X0, X1)>;
            def lo : SubRegIndex<32>;
            def hi : SubRegIndex<32, 32>;
            def Pairs : RegisterTuples<[lo, hi], [(add X0), (add X1)]>;
            def PAIR : RegisterClass<"Toy", [v2i32], 64, (add Pairs)>;
            def NOP : Inst<(outs), (ins)>;
            def : Pat<(v2i32 (build_vector (i32 XR:$a), (i32 XR:$b))),
                      (REG_SEQUENCE PAIR, $a, lo, $b, hi)>;""")
        header = target.translate(records_of(case), Options(halves=True)).text()
        self.assert_has(words(header), "0 of 1 patterns")
        (self.folder / "halves.hpp").write_text(header)
        self.compile("-I", INCLUDE, "-fsyntax-only", "-xc++", "halves.hpp")

    def test_the_report_and_the_notes(self):
        self.assert_has(
            imported(WREN, reserved=["r7"]), "15 of 15 patterns are carried over and 0 are lost",
            "10 have only standard operations, 3 have other operations, and 2 wait for a hook",
            "for 2 patterns each: write hooks::addr or give its --address; supply or replace "
            "node::WrenCall - for 1",
            "encodings of variable length: NOP", "prefixes such as # or % that printOperand adds",
            "actions of class CCIfByVal: CC_Wren", 'reserved<"r7">', 'piece_of<in<"at", mem>, "1">',
            'using CC_Wren = group<arguments_in<GPR, "r0", "r1", "r2">, stack_word<2>>;',
            'using RetCC_Wren = group<results_in<GPR, "r0", "r1">>;',
            'using CSR_Wren = group<callee_saved<GPR, "r4", "r5">>;', "using HasMul = FeatureMul;")

    def test_a_subset_has_only_what_its_features_allow(self):
        for options, expected in (({"processor": "wren-1"}, {"XOR"}),
                                  ({"processor": "wren-2"}, {"XOR", "MUL", "BSET"}),
                                  ({"processor": "wren-2", "features": {"mul": False}}, {"XOR"}),
                                  ({"features": {"bits": True}}, {"BSET"})):
            header = imported(WREN, **options)
            self.assertEqual({each for each in ("XOR", "MUL", "BSET")
                              if f"struct {each} :" in header}, expected)
            self.assertNotIn("feature<", header)

    def test_values_arrive_in_a_class_that_patterns_use(self):
        case = self.case("""include "common.td"
            def lo : SubRegIndex<32>;
            def hi : SubRegIndex<32, 32>;
            def Pairs : RegisterTuples<[lo, hi], [(add F0, F2), (add F1, F3)]>;
            def PAIR : RegisterClass<"Toy", [f64], 64, (add Pairs)>;
            foreach i = 0...3 in def D#i : Reg<"d"#i> {
              let SubRegs = [!cast<Register>("F"#i)];
              let SubRegIndices = [lo];
            }
            def WIDE : RegisterClass<"Toy", [f64], 64, (sequence "D%u", 0, 3)>;
            def ABS : Inst<(outs WIDE:$d), (ins WIDE:$a), [(set WIDE:$d, (null_frag WIDE:$a))]>;
            def NEGS : Inst<(outs FPR:$d), (ins FPR:$a), [(set FPR:$d, (fneg FPR:$a))]>;
            def NEG : Inst<(outs PAIR:$d), (ins PAIR:$a), [(set PAIR:$d, (fneg PAIR:$a))]>;""")
        (self.folder / "unit.cpp").write_text(
            target.translate(records_of(case), Options()).text() + """
            int main() {
                using namespace ctisel::dsl;
                ctisel::dag<> ir;
                ir.keep(ir.make<op::fneg>(ir.argument<f64>(0)));
                ctisel::instruction_list<> code;
                return ctisel::select<toy::description>(ir, code) ? 0 : 1;
            }""")
        self.compile("-I", INCLUDE, "unit.cpp", "-o", "unit")
        self.execute("./unit")

    def test_wrong_choices_are_refused(self):
        for message, options in (
                ("choose among wren-1, wren-2", {"processor": "crow"}),
                ("--features fly is unknown", {"features": {"fly": True}}),
                ("--hw-mode Wide is unknown", {"hardware_mode": "Wide"}),
                ("not a ComplexPattern", {"base_offsets": {"mem": Offsets(0, 1)}}),
                ("needs a range", {"base_offsets": {"addr": None}}),
                ("not an operand", {"syntaxes": {"addr": "$0"}}),
                (r"from \$0 to \$1", {"syntaxes": {"mem": "$2"}}),
                ("no register class has", {"reserved": ["r8"]})):
            with self.assertRaisesRegex(BadUsage, message):
                imported(WREN, **options)
        for text in ("addr=5..1", "addr=1", "addr=0..4/0", "=0..4"):
            with self.assertRaisesRegex(BadUsage, "is not like"):
                command_line.read_offsets(text)

    def test_a_pattern_is_for_the_hardware_modes_in_which_its_types_agree(self):
        case = self.case("""include "common.td"
            def FeatureWide : SubtargetFeature<"wide", "IsWide", "true", "">;
            def IsWide : Predicate<"wide()">;
            def Wide : HwMode<"+wide", [IsWide]>;
            def Word : ValueTypeByHwMode<[DefaultMode, Wide], [i32, i64]>;
            def XR : RegisterClass<"Toy", [Word], 32, (add R0)>;
            def ADD : Inst<(outs XR:$d), (ins XR:$a, XR:$b)>;
            def stated : Pat<(i64 (add XR:$a, XR:$b)), (ADD $a, $b)>, Requires<[IsWide]>;
            def by_type : Pat<(i64 (sub XR:$a, XR:$b)), (ADD $a, $b)>;
            def narrow : Pat<(i32 (mul XR:$a, XR:$b)), (ADD $a, $b)>;
            def always : Pat<(xor XR:$a, XR:$b), (ADD $a, $b)>;""")
        for options, expected in (({}, "narrow always"),
                                  ({"hardware_mode": "Wide"}, "stated by_type always"),
                                  ({"features": {"wide": True}}, "stated by_type always")):
            header = imported(case, **options)
            self.assertEqual([each for each in "stated by_type narrow always".split()
                              if f"struct {each} :" in header], expected.split())
            self.assertIn(f"{4 - len(expected.split())} more are for other", header)

    def test_a_complex_pattern_with_operands_can_be_a_base_and_an_offset(self):
        case = self.case("""include "common.td"
            def at : ComplexPattern<iPTR, 2, "selectAt">;
            def small : Operand<i32>, ImmLeaf<i32, [{ return isInt<5>(Imm); }]>;
            def LD : Inst<(outs GPR:$d), (ins GPR:$p, small:$k)>;
            def : Pat<(i32 (load (at GPR:$p, small:$k))), (LD $p, small:$k)>;
            def : Pat<(i32 (trunc i64:$a)), (REG_SEQUENCE GPR, $a)>;""")
        self.assert_has(
            imported(case, base_offsets={"at": None}), "1 of 2 patterns are carried over",
            "for 1 pattern: rewrite the patterns that emit REG_SEQUENCE",
            'op::load<i32, op::add<in<"p", GPR>, imm<"k", i32, signed_bits<5>>>>',
            'op::load<i32, in<"p", GPR>>, emit<LD, in<"p", GPR>, lit<0>>')

    def test_overlaps_and_limits_are_carried_or_noted(self):
        self.assert_has(imported(HERE / "cases/overlapping_registers.td"), "P12 of ANYPAIR",
                        'registers<"f0", "f1", "d1_low", "d1_high">', "joins<DPR_halves>",
                        'clobbers<reg<"r1">, reg<"r2">, reg<"sp">>')
        self.assert_has(imported(HERE / "cases/past_the_limits.td"), "limit of 128", "limit of 48",
                        "limit of 255 units", "past the first 127 units",
                        "which share a nonterminal", 'reg<"c255">')

    @unittest.skipUnless(shutil.which("clang++-19"), "its limits are the tighter ones")
    def test_clang_can_evaluate_the_checks(self):
        case = self.case("""include "common.td"
            defvar tail = !interleave(!listsplat("_ON_MANY_LANES", 8), "");
            foreach i = 10...99 in def W#i#!cast<string>(tail) : BareOp;
            def Small : Model;
            let SchedModel = Small in {
              def Early : SchedWriteRes<[]> { let Latency = -1; }
              def : InstRW<[Early], (instregex "W.*99", "W.*10_")>;
            }
            def small : Cpu<Small>;
            let Size = 1, hasSideEffects = 0, mayLoad = 0, mayStore = 0 in {
              def MOV : Unary { bits<2> d; bits<2> a; bits<8> Inst = {0, 1, 1, 1, d, a}; }
              def RET : Inst<(outs), (ins)> { bits<8> Inst = 0b01111110; }
            }
            // This is lost, which the report says, and so it is no finding.
            def : Pat<(ctpop GPR:$a), (MOV 1)>;""")
        header = target.translate(records_of(case), Options(strict=True)).text()
        self.assert_has(words(header), "a Latency that is not from 0 to 65535", "latency<0>")
        (self.folder / "unit.cpp").write_text(header.replace(
            "ctisel::verify<toy::description>()",
            "ctisel::findings<toy::description>.size() == 1 &&"
            "ctisel::findings<toy::description>[0].tag == ctisel::tag::duplicate_encoding"))
        self.execute("clang++-19", "-std=c++20", "-I", INCLUDE, "-fsyntax-only", "unit.cpp")


if __name__ == "__main__":
    unittest.main()
