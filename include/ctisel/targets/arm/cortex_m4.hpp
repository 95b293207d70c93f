// The Cortex-M4: one instruction at a time, in order. The figures are those of its technical
// reference manual, with memory that has no wait states.
#pragma once

#include <ctisel/sched.hpp>
#include <ctisel/targets/arm/isa.hpp>

namespace ctisel::inline v1::arm {
namespace m4 {

struct Pipeline : sched::resource<> {};
struct FloatDivider : sched::resource<> {};

/// Work that holds the pipeline for `Busy` cycles.
template <unsigned Latency, unsigned Busy = 1>
using work = sched::write<sched::uses<Pipeline>, sched::latency<Latency>, sched::release_at<Busy>>;

// clang-format off
struct Simple      : work<1> {};
struct TwoSteps    : work<2, 2> {};
struct ThreeSteps  : work<3, 3> {};
struct Load        : work<2> {};      // The next access overlaps with its second cycle.
struct Divide      : work<12, 12> {}; // It ends sooner on small operands.
struct Routine     : work<40, 40> {};
struct FloatResult : work<2> {};
struct FloatDivide : sched::write<sched::uses<Pipeline, FloatDivider>, sched::latency<14>, sched::release_at<1, 14>> {};

template <class Timing, fixed_string... Names>
using takes = sched::instruction_timing<sched::timing<Timing>, sched::matching<Names...>>;

using integer_timings = group<Pipeline, Simple, TwoSteps, ThreeSteps, Load, Divide, Routine,
    takes<Simple, "COPY", "t?(ADC|ADD|SBC|SUB|RSB|NEG|AND|ORR|ORN|EOR|BIC|MVN|CMP|CMN|TST|LSL|LSR|ASR|ROR)", "t?[SU]XT",
                  "t?REV", "t?MOV(S?i|W)?$", "t?MUL", "SMUL", "UMULL", "UBFX", "CLZ", "t?STR[BH]?(i|n|r|s|sp)$",
                  "t?(GROW|SHRINK)", "B$", "Bcc", "CBN?Z", "UDF", "ALIGN", "DATA">,
    takes<TwoSteps,   "ML[AS]", "MOV32", "MOVcc", "MOVunless", "CTZ", "tPUSH1", "tPOP1", "DMB">,
    takes<ThreeSteps, "SETcc", "LDRD", "STRD", "PUSH", "POP", "BL", "RET", "TAIL", "VARIADIC", "JUMP_TO", "TBH",
                      "ADR_LABEL">,
    takes<Load,       "t?LDR(S?[BH])?(i|n|r|s|sp)$", "LDR_">,
    takes<Divide,     "[SU]DIV">,
    takes<Routine,    "CALL", "ATOMIC">>;

using float_timings = group<FloatDivider, FloatResult, FloatDivide,
    takes<Simple,      "VMOV([SD]|SR|RS)$", "VABS", "VNEG", "VSTR">,
    takes<TwoSteps,    "VMOV(DRR|RRD|cc)", "VCMP", "VPUSH", "VPOP">,
    takes<FloatResult, "VADD", "VSUB", "VMUL", "VCVT", "VLDR">,
    takes<FloatDivide, "VDIV", "VSQRT">>;
// clang-format on

} // namespace m4

/// The processor has no double precision. Those instructions are timed as the single ones are.
template <class X>
struct cortex_m4
    : sched::processor<name<"cortex_m4">, sched::issue_width<1>, sched::complete,
                       m4::integer_timings, with<X, dsp, m4::takes<m4::Simple, "SMMUL">>,
                       with<X, single_precision, m4::float_timings>,
                       with<X, double_precision, m4::takes<m4::FloatResult, "VRINT">>> {
    static_assert(has<X, thumb2>, "ctisel[feature-conflict]: a Cortex-M4 has thumb2");
};

} // namespace ctisel::inline v1::arm
