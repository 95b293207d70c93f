// The register classes.
#pragma once

#include <ctisel/targets/arm/isa.hpp>
#include <ctisel/targets/shared/nzcv.hpp>

namespace ctisel::inline v1::arm {

using namespace shared::nzcv;

// clang-format off
template <fixed_string... Higher> using low_and = registers<"r0", "r1", "r2", "r3", "r4", "r5", "r6", "r7", Higher...>;
template <fixed_string... Last>   using all_and = low_and<"r8", "r9", "r10", "r11", "r12", Last...>;

/// Every core register but the program counter. An address may be based on any.
struct CORE : register_class<holds<i32>, all_and<"sp", "lr">, reserved<"sp">> {};
/// Most 32-bit instructions take these, and most 16-bit ones the low registers.
struct GPR  : register_class<holds<i32>, all_and<"lr">> {};
struct LOW  : register_class<holds<i32>, parts_of<CORE>, low_and<>> {};
/// On ARMv6-M too few instructions can use these.
struct HIGH : register_class<holds<i32>, registers<"r8", "r9", "r10", "r11", "r12">,
    reserved<"r8", "r9", "r10", "r11", "r12">> {};

// These name the registers of lists. A pop that returns loads the saved link register into pc.
struct SAVED        : register_class<holds<i32>, low_and<"lr">> {};
struct SAVED_TO_PC  : register_class<holds<i32>, parts_of<SAVED>, low_and<"pc">> {};
struct GPR_TO_PC    : register_class<holds<i32>, parts_of<GPR>, all_and<"pc">> {};

struct SPR : register_class<holds<f32>, registers<
    "s0",  "s1",  "s2",  "s3",  "s4",  "s5",  "s6",  "s7",  "s8",  "s9",  "s10", "s11", "s12", "s13", "s14", "s15",
    "s16", "s17", "s18", "s19", "s20", "s21", "s22", "s23", "s24", "s25", "s26", "s27", "s28", "s29", "s30", "s31">> {};
struct DPR : register_class<holds<f64>, joins<SPR>, registers<
    "d0", "d1", "d2", "d3", "d4", "d5", "d6", "d7", "d8", "d9", "d10", "d11", "d12", "d13", "d14", "d15">> {};

/// The class in which a configuration keeps an `i32`.
template <class X> using WORD  = std::conditional_t<has<X, thumb2>, GPR, LOW>;
template <class X> using words = group<parts_of<WORD<X>>, std::conditional_t<has<X, thumb2>, all_and<"lr">, low_and<>>>;
template <class X> using in_soft_calls = provided<has<X, single_precision> && !has<X, hard_float>, call_class>;

/// It holds a truth value that is not in the flags. The whole register is 0 or 1.
template <class X> struct BOOL : register_class<name<"BOOL">, holds<zero_extended<i1>>, words<X>> {};
template <class X> struct PAIR : register_class<name<"PAIR">, holds<i64>, pairs_of<WORD<X>>> {};

// Floats lie in core registers for the library's routines, and in calls unless those are `hard_float`.
template <class X> struct SOFT      : register_class<name<"SOFT">, holds<f32>, words<X>, in_soft_calls<X>> {};
template <class X>
struct SOFT_PAIR : register_class<name<"SOFT_PAIR">, holds<f64>, pairs_of<WORD<X>>, in_soft_calls<X>> {};

/// For a configuration that keeps an `f64` in a float register, if only for calls.
template <class X, class... Members>
using with_doubles = provided<has<X, double_precision> || has<X, hard_float>, Members...>;

/// The first class of each type is its default.
template <class X>
using register_classes = group<WORD<X>, CORE, BOOL<X>, PAIR<X>, without<X, thumb2, HIGH, SAVED, SAVED_TO_PC>,
    with<X, thumb2, GPR_TO_PC>, with<X, single_precision, SPR>, with_doubles<X, DPR>, SOFT<X>, SOFT_PAIR<X>>;
// clang-format on

using sp = reg<"sp">;
using lr = reg<"lr">;
using ip = reg<"r12">;

} // namespace ctisel::inline v1::arm
