// The register classes.
#pragma once

#include <ctisel/dsl.hpp>
#include <ctisel/targets/riscv/isa.hpp>

namespace ctisel::inline v1::riscv {

// clang-format off
using x_registers = registers<
    "zero", "ra", "sp", "gp", "tp", "t0", "t1", "t2", "s0", "s1", "a0",  "a1",  "a2", "a3", "a4", "a5",
    "a6",   "a7", "s2", "s3", "s4", "s5", "s6", "s7", "s8", "s9", "s10", "s11", "t3", "t4", "t5", "t6">;

using f_registers = registers<
    "ft0", "ft1", "ft2", "ft3", "ft4", "ft5", "ft6", "ft7", "fs0", "fs1", "fa0",  "fa1",  "fa2", "fa3", "fa4",  "fa5",
    "fa6", "fa7", "fs2", "fs3", "fs4", "fs5", "fs6", "fs7", "fs8", "fs9", "fs10", "fs11", "ft8", "ft9", "ft10", "ft11">;
// clang-format on

using zero = reg<"zero">;
using sp = reg<"sp">;
/// It is kept free for far jumps, jump tables and large frames.
using scratch = reg<"t6">;

/// The type of a whole register, and of a pointer.
template <class X>
using word = typename X::type;

template <class X>
struct GPR : register_class<name<"GPR">, holds<word<X>>, x_registers,
                            reserved<"zero", "sp", "gp", "tp", "t6">> {};

template <class X, fixed_string Name, class Held, class... Attributes>
using in_gpr =
    register_class<name<Name>, holds<Held>, parts_of<GPR<X>>, x_registers, Attributes...>;
template <class X, fixed_string Name, class Held>
using in_two_gprs = register_class<name<Name>, holds<Held>, pairs_of<GPR<X>>>;

// clang-format off
/// It holds a truth value. The whole register is 0 or 1.
template <class X> struct BOOL   : in_gpr<X, "BOOL", zero_extended<i1>> {};
/// On RV64, the W instructions read this class. The upper half may be anything.
template <class X> struct GPR32  : in_gpr<X, "GPR32", i32> {};
/// On RV64, the W instructions write this class, and phis and calls hold it.
template <class X> struct GPR32S : in_gpr<X, "GPR32S", sign_extended<i32>, default_class> {};
/// On RV32, an `i64` lives in any two registers.
template <class X> struct PAIR   : in_two_gprs<X, "PAIR", i64> {};

// These hold the float types for which the configuration has no F or D.
template <class X> struct SOFT32    : in_gpr<X, "SOFT32", f32> {};
template <class X> struct SOFT64    : in_gpr<X, "SOFT64", f64> {};
template <class X> struct SOFT_PAIR : in_two_gprs<X, "SOFT_PAIR", f64> {};
// clang-format on

struct FPR32 : register_class<holds<f32>, f_registers> {};
struct FPR64 : register_class<holds<f64>, f_registers> {};

/// A base register and an offset; see memory.hpp.
template <class X>
struct address : nonterminal<name<"address">, holds<word<X>>> {};
/// Two registers and how a branch compares them; see conditions.hpp.
struct condition : nonterminal<holds<i1>> {};

} // namespace ctisel::inline v1::riscv
