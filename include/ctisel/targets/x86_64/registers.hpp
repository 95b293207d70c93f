// Registers, flags and optional features.
#pragma once

#include <ctisel/dsl.hpp>

namespace ctisel::inline v1::x86_64 {

using namespace dsl;

// clang-format off
struct GR64 : register_class<holds<i64>, reserved<"rsp">,
    registers<"rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi",
              "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15">> {};

using doubleword_registers =
    registers<"eax", "ecx", "edx", "ebx", "esp", "ebp", "esi", "edi",
              "r8d", "r9d", "r10d", "r11d", "r12d", "r13d", "r14d", "r15d">;

/// 32-bit instructions read this class, and calls pass it. The upper half may be anything.
struct GR32 : register_class<holds<i32>, parts_of<GR64>, doubleword_registers, call_class> {};
/// 32-bit instructions write this class. The upper half is zero.
struct GR32Z : register_class<holds<zero_extended<i32>>, parts_of<GR64>, doubleword_registers, default_class> {};
/// It holds a truth value that is not in the flags. The whole register is 0 or 1.
struct BOOL : register_class<holds<zero_extended<i1>>, parts_of<GR64>, doubleword_registers, default_class> {};
/// A truth value arrives in this class, since the ABI leaves open what lies above a bool's byte. It
/// leaves as a BOOL, since Clang's code assumes that an argument was extended.
struct LOW_BIT : register_class<holds<i1>, parts_of<GR64>, doubleword_registers, arrival_class> {};

struct GR16 : register_class<holds<i16>, parts_of<GR64>,
    registers<"ax", "cx", "dx", "bx", "sp", "bp", "si", "di",
              "r8w", "r9w", "r10w", "r11w", "r12w", "r13w", "r14w", "r15w">> {};
struct GR8 : register_class<holds<i8>, parts_of<GR64>,
    registers<"al", "cl", "dl", "bl", "spl", "bpl", "sil", "dil",
              "r8b", "r9b", "r10b", "r11b", "r12b", "r13b", "r14b", "r15b">> {};

using sse_registers =
    registers<"xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7",
              "xmm8", "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15">;

struct FR32 : register_class<holds<f32>, sse_registers> {};
struct FR64 : register_class<holds<f64>, sse_registers> {};
// clang-format on

struct CF : flag<> {};
struct PF : flag<> {};
struct ZF : flag<> {};
struct SF : flag<> {};
struct OF : flag<> {};

struct SSE41 : feature<> {};
struct POPCNT : feature<> {};
struct LZCNT : feature<> {};
struct BMI1 : feature<> {};
struct BMI2 : feature<> {};
/// No memory operand holds a symbol, so a linker can redirect each one that is out of reach.
struct far_data : feature<> {};

/// A memory operand; see addresses.hpp.
struct address : nonterminal<holds<i64>> {};
/// A truth value in the flags; see conditions.hpp.
struct condition : nonterminal<holds<i1>> {};

using register_classes = group<GR64, GR32, GR32Z, BOOL, GR16, GR8, FR32, FR64, LOW_BIT>;

} // namespace ctisel::inline v1::x86_64
