// SiFive's 7 series, as in the U74 and E76: two pipes, in order. The figures are those that
// llvm-mca 19 reports for sifive-u74.
#pragma once

#include <cstdint>
#include <ctisel/sched.hpp>
#include <ctisel/targets/riscv/isa.hpp>
#include <span>

namespace ctisel::inline v1::riscv {
namespace series7 {

using sched::latency;
using sched::micro_ops;
using sched::release_at;
using sched::uses;

struct PipeA : sched::resource<> {}; // Accesses memory.
struct PipeB : sched::resource<> {}; // Branches, multiplies, and has the float unit.
struct Pipes : sched::resource_group<PipeA, PipeB> {};
struct Divider : sched::resource<> {};
struct FloatDivider : sched::resource<> {};

template <class... Attributes>
using write = sched::write<sched::retires_in_order, Attributes...>;
template <class Pipe, unsigned Latency>
using work = write<uses<Pipe>, latency<Latency>>;
template <class Unit, unsigned Latency>
using iterative = write<uses<PipeB, Unit>, latency<Latency>, release_at<1, Latency - 1>>;

// clang-format off
struct Simple       : work<Pipes, 3> {};
struct Complex      : work<PipeB, 3> {};
struct Branch       : work<PipeB, 3> {};
struct Load         : work<PipeA, 3> {};
struct Store        : work<PipeA, 1> {};
struct Divide32     : iterative<Divider, 34> {};
struct Divide64     : iterative<Divider, 66> {};

struct FloatLoad    : work<PipeA, 2> {};
struct FloatSimple  : work<PipeB, 3> {};
struct Single       : work<PipeB, 5> {};
struct Double       : work<PipeB, 7> {};
struct DivideSingle : iterative<FloatDivider, 27> {};
struct DivideDouble : iterative<FloatDivider, 56> {};

// These time the pseudos. One of two instructions issues as its first, and the second a cycle later.
struct TwoSteps     : write<uses<Pipes>, release_at<2>, latency<4>> {};
struct SkippedMove  : work<PipeB, 4> {};
struct ThroughStack : write<uses<PipeA>, release_at<5>, micro_ops<5>, latency<7>> {};
struct Routine      : work<PipeB, 40> {};
// clang-format on

/// Each pipe has a second ALU two stages later, for an operand that is not ready at the first.
struct Late : sched::read<sched::advance<2>,
                          sched::valid_writes<Simple, Complex, Load, TwoSteps, SkippedMove>> {};

/// Whether `li` is one addi or one lui.
struct is_one_step {
    constexpr bool operator()(opcode /*code*/, std::span<const operand> operands) const {
        if (operands.size() < 2) return false;
        const std::int64_t value = operands[1].value;
        return (value >= -2048 && value < 2048) || value % 4096 == 0;
    }
};
struct IsOneStep : sched::predicate<sched::test<is_one_step>> {};
struct Constant : sched::write_variant<sched::when<IsOneStep, Simple>, sched::otherwise<TwoSteps>> {
};

template <class Timing, fixed_string... Names>
using takes = sched::instruction_timing<sched::timing<Timing>, sched::matching<Names...>>;
template <class Write>
using late = group<Write, Late, Late, Late>;

// clang-format off
template <class X>
using integer_timings = group<Pipes, Simple, Complex, Branch, Load, Store, TwoSteps, SkippedMove, Routine, Late,
    takes<late<Simple>,      "COPY", "ADDI?W?$", "ADDI_SLOT", "SUB", "(AND|X?OR)I?$", "S(LL|RL|RA)I?W?$", "SLT", "LUI">,
    takes<Constant,          "LI$">,
    takes<Routine,           "ATOMIC">,
    takes<TwoSteps,          "LLA", "LABEL">,
    takes<Load,              "L[BHWD]U?$">,
    takes<group<Store, sched::on<"rs2", Late>>, "S[BHWD]$">,
    takes<late<Branch>,      "BRANCH", "TRAP_IF_ZERO">,
    takes<Branch,            "J$", "JAL", "JUMP", "RET", "UNIMP", "VARIADIC", "TAIL", "INDIRECT">,
    takes<late<SkippedMove>, "SELECT$">,
    without<X, near_calls, takes<Branch, "CALL$">>,
    provided<X::xlen == 32 || !has<X, M> || !has<X, A> || (has<X, soft_float> && !has<X, D>), takes<Routine, "CALL.">>,
    with<X, M, Divide32, takes<Complex, "MUL">,
         on_rv32<X, takes<Divide32, "DIV", "REM">>,
         on_rv64<X, Divide64, takes<Divide32, "(DIV|REM)U?W">, takes<Divide64, "(DIV|REM)U?$">>>,
    with<X, Zba, takes<late<Complex>, "SH[123]ADD">, on_rv64<X, takes<late<Simple>, "ADD_UW", "SLLI_UW">>>,
    with<X, Zbb, takes<late<Simple>, "ANDN", "ORN", "XNOR", "[SZ]EXT", "REV8">,
                 takes<late<Complex>, "MIN", "MAX", "RO[LR]", "C[LT]Z">, takes<Complex, "CPOP">>>;

template <class X>
using float_timings = group<FloatLoad, FloatSimple, Single, DivideSingle,
    takes<FloatLoad,    "FL[WD]">,
    takes<Store,        "FS[WD]">,
    takes<FloatSimple,  "FSGNJ", "FMIN", "FMAX", "FEQ", "FL[ET]", "FCVT", "FMV", "SELECT_">,
    takes<Single,       "F(ADD|SUB|MUL)_S">,
    takes<DivideSingle, "F(DIV|SQRT)_S">,
    with<X, D, Double, DivideDouble, takes<Double, "F(ADD|SUB|MUL)_D">, takes<DivideDouble, "F(DIV|SQRT)_D">,
         on_rv32<X, ThroughStack, takes<ThroughStack, "JOIN_DOUBLE", "SPLIT_DOUBLE">>>>;
// clang-format on

} // namespace series7

template <class X>
struct sifive7
    : sched::processor<name<"sifive7">, sched::issue_width<2>, sched::complete,
                       series7::integer_timings<X>, with<X, F, series7::float_timings<X>>> {};

} // namespace ctisel::inline v1::riscv
