// Arm Cortex-A55, which issues two instructions a cycle, in order. The figures are those that
// llvm-mca 19 shows for it: an ALU's result takes three cycles, and most readers get it after one.
#pragma once

#include <ctisel/sched.hpp>
#include <ctisel/targets/aarch64.hpp>

namespace ctisel::inline v1::aarch64 {
namespace a55 {

using sched::on;

struct ALUs : sched::resource<sched::units<2>> {};
struct Multiplier : sched::resource<> {};
struct Divider : sched::resource<> {};
struct LoadUnit : sched::resource<> {};
struct StoreUnit : sched::resource<> {};
struct BranchUnit : sched::resource<> {};
struct FloatALUs : sched::resource<sched::units<2>> {};
struct FloatMultipliers : sched::resource<sched::units<2>> {};
struct FloatDivider : sched::resource<> {};

/// Work that holds one unit of a resource for `Busy` cycles.
template <class Resource, unsigned Latency, unsigned Busy = 1, class... More>
using loose_work =
    sched::write<sched::uses<Resource>, sched::latency<Latency>, sched::release_at<Busy>, More...>;
template <class Resource, unsigned Latency, unsigned Busy = 1>
using work = loose_work<Resource, Latency, Busy, sched::retires_in_order>;

// clang-format off
struct Simple        : work<ALUs, 3> {};
struct Extract       : work<ALUs, 3> {};
struct Multiply      : work<Multiplier, 4> {};
struct Divide        : work<Divider, 8, 8> {};
struct Branch        : work<BranchUnit, 1> {};
struct Load          : work<LoadUnit, 3> {};
struct IndexedLoad   : work<LoadUnit, 4> {};
struct Store         : loose_work<StoreUnit, 1> {};
struct WriteBack     : sched::write<sched::latency<0>> {};
struct FloatSimple   : work<FloatALUs, 4> {};
struct FloatQuick    : work<FloatALUs, 3> {};
struct SumOfLanes    : work<FloatALUs, 3, 2> {};
struct FloatMultiply : work<FloatMultipliers, 4> {};
struct DivideSingle  : loose_work<FloatDivider, 13, 10> {};
struct DivideDouble  : loose_work<FloatDivider, 22, 19> {};
struct Root          : loose_work<FloatDivider, 22, 29> {};

// These say when an operand is needed. Only the integer units forward their results.
struct Late : sched::read<sched::advance<2>, sched::valid_writes<Simple, Multiply, Divide>> {};
struct Soon : sched::read<sched::advance<1>, sched::valid_writes<Simple, Multiply, Divide>> {};

struct IsUnshifted : sched::predicate<sched::has_form<"op2", unshifted<w32>, unshifted<w64>>> {};
struct Second : sched::read_variant<sched::when<IsUnshifted, Late>, sched::otherwise<Soon>> {};

template <int... Size>
using has_no_index = sched::has_form<"m", at_base<Size>..., at_offset<Size>..., at_negative<Size>...,
                                     at_unaligned<1>, at_unaligned<2>, at_unaligned<3>>;

struct HasNoIndex : sched::predicate<has_no_index<0, 1, 2, 3>> {};
struct AnyLoad : sched::write_variant<sched::when<HasNoIndex, Load>, sched::otherwise<IndexedLoad>> {};

template <class... Writes>
struct chained : sched::sequence<Writes...> {};

template <class Timing, fixed_string... Names>
using takes = sched::instruction_timing<sched::timing<Timing>, sched::matching<Names...>>;

using integer_timings = group<
    takes<Simple,                       "MOV[NZ]", "MOV..mask", "ADDslot", "(ADD|SUB)sp", "CSET", "BFM">,
    takes<group<Simple, Late>,          "COPY", "MOV..rr", "MOVK", "(ADD|SUB|AND|ORR|EOR|CM[PN]|TST)..ri",
                                        "(LS[LR]|ASR)..ri", "[SU]BFM", "SXT", "(LS[LR]|ASR|ROR)V", "RBIT", "REV",
                                        "CLZ">,
    takes<group<Simple, Late, Second>,  "(ADD|SUB|AND|ORR|EOR|BIC|ORN|EON|CMP|TST)..r[sx]">,
    takes<group<Simple, Second>,        "NEG", "MVN">,
    takes<group<Simple, on<"rn", Late>, on<"rm", Late>>, "CS(EL|INC|INV|NEG)">,
    takes<Extract,                      "EXTR", "ROR..ri">,
    takes<chained<Simple, Simple>,      "ADRP">,
    takes<group<Multiply, Soon, Soon>,  "[SU]?MUL">,
    takes<group<Multiply, on<"rn", Soon>, on<"rm", Soon>, on<"ra", Late>>, "[SU]?MADD", "MSUB">,
    takes<group<Divide, Soon, Soon>,    "[SU]DIV..$">,
    takes<chained<Branch, Divide>,      "UDIV_CHECKED">,
    takes<chained<Simple, Simple, Simple, Branch, Divide>, "SDIV_CHECKED">,
    takes<AnyLoad,                      "LDR[A-Z]*[0-9]*$">,
    takes<Store,                        "STR[A-Z]*[0-9]*$">,
    takes<group<Load, WriteBack>,       "LDR.*post">,
    takes<chained<Store, WriteBack>,    "STR.*post">,
    takes<Branch,                       "B(cc|L|LR)?$", "[CT]BN?Z", "RET", "UDF">,
    takes<chained<Simple, IndexedLoad, Simple, Branch>, "BR_TABLE">,
    takes<group<Simple, Late, Second>,  "FLAGS">,
    takes<Simple,                       "LABEL">,
    takes<Branch,                       "VARIADIC", "TAIL", "INDIRECT">,
    takes<Load,                         "ATOMIC.LOAD">,
    takes<Store,                        "ATOMIC.(STORE|FENCE)">,
    takes<chained<Load, Store, Branch>, "ATOMIC.SWAP">,
    takes<chained<Load, Simple, Store, Branch>, "ATOMIC.(CAS|ADD|SUB|AND|ORR|EOR)">>;

using float_timings = group<
    takes<FloatSimple,   "FMOV.rr", "FABS", "FNEG", "FCVT[SD]", "FRINT", "FADD", "FSUB", "FMIN", "FMAX", "[SU]CVTF",
                         "FCSEL", "CNT">,
    takes<FloatQuick,    "FMOV_", "FCVTZ", "FCMP">,
    takes<SumOfLanes,    "ADDV">,
    takes<FloatMultiply, "FMUL">,
    takes<DivideSingle,  "FDIVS">,
    takes<DivideDouble,  "FDIVD">,
    takes<Root,          "FSQRT">>;
// clang-format on

using writes =
    group<Simple, Extract, Multiply, Divide, Branch, Load, IndexedLoad, Store, WriteBack,
          FloatSimple, FloatQuick, SumOfLanes, FloatMultiply, DivideSingle, DivideDouble, Root>;
using reads = group<Late, Soon>;

} // namespace a55

struct cortex_a55 : sched::processor<sched::issue_width<2>, sched::complete, a55::writes,
                                     a55::reads, a55::integer_timings, a55::float_timings> {};

} // namespace ctisel::inline v1::aarch64
