// AMD Zen 3. The figures are those that llvm-mca 19 reports for znver3.
#pragma once

#include <ctisel/sched.hpp>
#include <ctisel/targets/x86_64.hpp>

namespace ctisel::inline v1::x86_64 {
namespace zen {

using sched::latency;
using sched::micro_ops;
using sched::release_at;
using sched::uses;

struct ALU0 : sched::resource<> {}; // Divides.
struct ALU1 : sched::resource<> {}; // Multiplies.
struct ALU2 : sched::resource<> {};
struct ALU3 : sched::resource<> {};
struct BranchUnit : sched::resource<> {};
struct ALUs : sched::resource_group<ALU0, ALU1, ALU2, ALU3> {};
struct Shifters : sched::resource_group<ALU1, ALU2> {};
struct FlagReaders : sched::resource_group<ALU0, ALU3> {};
struct Branches : sched::resource_group<ALU0, BranchUnit> {};
struct IntegerPipes : sched::resource_group<ALU0, ALU1, ALU2, ALU3, BranchUnit> {};

struct AddressUnits : sched::resource<sched::units<3>> {};
struct MemoryPipes : sched::resource<sched::units<3>> {};
struct StorePipes : sched::resource<sched::units<2>, sched::super<MemoryPipes>> {};

struct FP0 : sched::resource<> {};
struct FP1 : sched::resource<> {}; // Divides.
struct FP2 : sched::resource<> {};
struct FP3 : sched::resource<> {};
struct FloatMultipliers : sched::resource_group<FP0, FP1> {};
struct FloatAdders : sched::resource_group<FP2, FP3> {};
struct FloatPipes : sched::resource_group<FP0, FP1, FP2, FP3> {};
struct FloatMovers : sched::resource<sched::units<2>> {};
struct FloatStorePipe : sched::resource<sched::super<FloatMovers>> {};

using groups = group<ALUs, Shifters, FlagReaders, Branches, IntegerPipes, FloatMultipliers,
                     FloatAdders, FloatPipes>;

/// Work that holds one unit of a resource for `Busy` cycles.
template <class Resource, unsigned Latency, unsigned Busy = 1, unsigned MicroOps = 1>
using work = sched::write<uses<Resource>, latency<Latency>, release_at<Busy>, micro_ops<MicroOps>>;

// clang-format off
struct Renamed       : sched::write<latency<0>> {};
struct Simple        : work<ALUs, 1> {};
struct Constant      : work<ALUs, 1, 2> {};
struct LongConstant  : work<ALUs, 1, 4> {};
struct TwoSteps      : work<ALUs, 2, 2, 2> {};
struct ShortSum      : work<AddressUnits, 1> {};
struct LongSum       : work<ALUs, 2, 1, 2> {};
struct Shift         : work<Shifters, 1> {};
struct TrailingZeros : work<Shifters, 2, 1, 2> {};
struct ScanForward   : work<ALU1, 3, 3, 6> {};
struct ScanBackward  : work<ALU1, 4, 4, 6> {};
struct Choose        : work<FlagReaders, 1> {};
struct SetByte       : work<FlagReaders, 1, 2> {};
struct Branch        : work<Branches, 1> {};
struct Multiply      : work<ALU1, 3> {};
struct WideMultiply  : work<ALU1, 3, 3, 2> {};
struct HighHalf      : sched::write<latency<4>, micro_ops<0>> {};
struct Divide32      : work<ALU0, 13, 13, 3> {}; // With the instruction that prepares edx.
struct Divide64      : work<ALU0, 17, 17, 3> {};

struct FloatLogic    : work<FloatPipes, 1> {};
struct FloatAdd      : work<FloatAdders, 3> {};
struct FloatMultiply : work<FloatMultipliers, 3> {};
struct FloatChoose   : work<FloatMultipliers, 1> {};
struct FloatCompare  : work<FloatMultipliers, 4, 2, 2> {};
struct DivideSingle  : work<FP1, 11, 3> {};
struct DivideDouble  : work<FP1, 13, 5> {};
struct RootSingle    : work<FP1, 15, 5> {};
struct RootDouble    : work<FP1, 21, 9> {};
struct FromInteger   : work<FloatAdders, 4, 2, 2> {};
struct ToInteger     : work<FloatAdders, 2, 2, 2> {};
struct Crossing      : work<FloatMovers, 1, 2> {};

struct Load       : sched::write<uses<AddressUnits, MemoryPipes>, latency<5>> {};
struct FloatLoad  : sched::write<uses<FloatMovers, MemoryPipes>, latency<8>> {};
struct Store      : sched::write<uses<AddressUnits, StorePipes>, release_at<1, 2>> {};
struct FloatStore : sched::write<uses<FloatStorePipe, StorePipes>> {};

// A memory operand travels in its instruction's micro-op.
struct Operand      : sched::write<uses<AddressUnits, MemoryPipes>, latency<4>, micro_ops<0>> {};
struct FloatOperand : sched::write<uses<FloatMovers, MemoryPipes>, latency<7>, micro_ops<0>> {};
struct WriteBack    : sched::write<uses<AddressUnits, StorePipes>, micro_ops<0>> {};
// clang-format on

using writes =
    group<Renamed, Simple, Constant, LongConstant, TwoSteps, ShortSum, LongSum, Shift,
          TrailingZeros, ScanForward, ScanBackward, Choose, SetByte, Branch, Multiply, WideMultiply,
          HighHalf, Divide32, Divide64, FloatLogic, FloatAdd, FloatMultiply, FloatChoose,
          FloatCompare, DivideSingle, DivideDouble, RootSingle, RootDouble, FromInteger, ToInteger,
          Crossing, Load, FloatLoad, Store, FloatStore, Operand, FloatOperand, WriteBack>;

template <class... Writes>
struct chained : sched::sequence<Writes...> {};

/// The register that goes with a memory operand is not needed until that has been loaded.
struct AfterLoad : sched::read<sched::advance<4>> {};
struct AfterFloatLoad : sched::read<sched::advance<7>> {};

template <class Write, fixed_string Register = "a">
using with_memory = group<chained<Operand, Write>, sched::on<Register, AfterLoad>>;
template <class Write>
using with_float_memory = group<chained<FloatOperand, Write>, sched::on<"a", AfterFloatLoad>>;

/// An address unit adds two terms. A third, or a scaled index, takes a second step.
template <class Target>
struct is_long_sum {
    constexpr bool operator()(opcode /*code*/, std::span<const operand> operands) const {
        if (operands.size() < 2) return false;
        const std::uint32_t form = operands[1].id;
        if (form == form_id_of<Target, at_base_index>) return operands.back().value != 1;
        return form == form_id_of<Target, at_base_index_disp> ||
               form == form_id_of<Target, at_index_disp>;
    }
};
struct IsLongSum : sched::predicate<sched::test<is_long_sum<machine>>> {};
struct Sum : sched::write_variant<sched::when<IsLongSum, LongSum>, sched::otherwise<ShortSum>> {};

template <class Timing, fixed_string... Names>
using takes = sched::instruction_timing<sched::timing<Timing>, sched::matching<Names...>>;

// clang-format off
using integer_timings = group<
    takes<Renamed,       "COPY", "MOV(32|64)rr$", "MOV32r0">,
    takes<Constant,      "MOV32ri", "MOV64ri32">,
    takes<LongConstant,  "MOV64ri$">,
    takes<Load,          "MOV(SX|ZX)?(32|64)rm", "POP64">,
    takes<Store,         "MOV[0-9]+m", "PUSH">,
    takes<Sum,           "LEA">,
    takes<Simple,        "(ADD|SUB|ANDN?|X?OR|CMP|TEST)[0-9]+r[ri]", "NEG", "NOT", "MOV[SZ]X(32|64)rr", "BSWAP",
                         "LZCNT", "POPCNT">,
    takes<with_memory<Simple>,        "(ADD|SUB|AND|X?OR|CMP)[0-9]+rm">,
    takes<with_memory<Simple, "b">,   "CMP[0-9]+mr">,
    takes<chained<Operand, Simple>,   "CMP[0-9]+mi", "TEST[0-9]+mi">,
    takes<chained<Operand, Simple, WriteBack>, "(ADD|SUB|AND|X?OR)[0-9]+m">,
    takes<TwoSteps,      "BLSR">,
    takes<Shift,         "SH[LR]", "SAR", "RO[LR]">,
    takes<TrailingZeros, "TZCNT">,
    takes<ScanForward,   "BSF">,
    takes<ScanBackward,  "BSR">,
    takes<Choose,        "CMOV">,
    takes<SetByte,       "SETCC">,
    takes<Multiply,      "IMUL(32|64)rr">,
    takes<with_memory<Multiply>,      "IMUL(32|64)rm$">,
    takes<chained<Operand, Multiply>, "IMUL(32|64)rmi">,
    takes<group<sched::on<"low", WideMultiply>, sched::on<"high", HighHalf>>, "I?MUL(32|64)r$">,
    takes<Divide32,      "[SU]DIV32">,
    takes<Divide64,      "[SU]DIV64">,
    takes<Branch,        "JCC", "JMP$", "CALLr?$", "UD2">,
    takes<chained<Operand, Branch>,                 "CALLm", "RET">,
    takes<chained<ShortSum, Load, Simple, Branch>, "JMP_TABLE">,
    takes<Branch,        "VARIADIC", "TAIL", "INDIRECT">,
    takes<ShortSum,      "LABEL">,
    takes<Load,          "ATOMIC.LOAD">,
    takes<chained<Load, Simple, Store>, "ATOMIC.(STORE|SWAP|CAS|ADD|FENCE)">,
    takes<chained<Load, Simple, Load, Simple, Store, Branch>, "ATOMIC.(AND|X?OR)">>;

using float_timings = group<
    takes<Renamed,       "MOVAPS">,
    takes<FloatLoad,     "MOVS[SD]rm">,
    takes<FloatStore,    "MOVS[SD]mr">,
    takes<Crossing,      "MOVD">,
    takes<FloatLogic,    "(ANDN?|X?OR)PS", "MOVS[SD]r0">,
    takes<FloatAdd,      "(ADD|SUB)S[SD]rr", "CVTS[SD]2", "ROUND">,
    takes<FloatMultiply, "MULS[SD]rr">,
    takes<FloatChoose,   "MIN", "MAX", "CMP[A-Z]">,
    takes<FloatCompare,  "UCOMIS[SD]rr">,
    takes<DivideSingle,  "DIVSSrr">,
    takes<DivideDouble,  "DIVSDrr">,
    takes<RootSingle,    "SQRTSS">,
    takes<RootDouble,    "SQRTSD">,
    takes<FromInteger,   "CVTSI">,
    takes<ToInteger,     "CVTT">,
    takes<with_float_memory<FloatAdd>,      "(ADD|SUB)S[SD]rm">,
    takes<with_float_memory<FloatMultiply>, "MULS[SD]rm">,
    takes<with_float_memory<FloatCompare>,  "UCOMIS[SD]rm">,
    takes<with_float_memory<DivideSingle>,  "DIVSSrm">,
    takes<with_float_memory<DivideDouble>,  "DIVSDrm">>;
// clang-format on

} // namespace zen

struct zen3 : sched::processor<sched::issue_width<6>, sched::buffer<256>, sched::complete,
                               zen::groups, zen::writes, zen::integer_timings, zen::float_timings> {
};

} // namespace ctisel::inline v1::x86_64
