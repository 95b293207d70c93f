// Registers and flags.
#pragma once

#include <ctisel/dsl.hpp>
#include <ctisel/targets/shared/nzcv.hpp>
#include <utility>

namespace ctisel::inline v1::aarch64 {

using namespace dsl;

namespace internal {
template <fixed_string Letter, fixed_string... Last>
struct bank {
    template <unsigned... Number>
    static auto of(std::integer_sequence<unsigned, Number...> /*numbers*/)
        -> registers<joined<Letter, decimal<Number>>..., Last...>;
};
} // namespace internal

/// Registers 0 to 30, and whatever the number 31 stands for.
template <fixed_string Letter, fixed_string... Last>
using bank =
    decltype(internal::bank<Letter, Last...>::of(std::make_integer_sequence<unsigned, 31>()));

// clang-format off
// Register 31 is zero to some operands and the stack pointer to others. The rest cannot name it.
struct GPR64_ZR : register_class<holds<i64>, bank<"x", "xzr">, reserved<"xzr">> {};
struct GPR32_ZR : register_class<holds<i32>, parts_of<GPR64_ZR>, bank<"w", "wzr">> {};
struct GPR64_SP : register_class<holds<i64>, bank<"x", "sp">, reserved<"sp">> {};

/// x16 is kept free to reach far into a frame, and x18 belongs to the platform.
struct GPR64 : register_class<holds<i64>, parts_of<GPR64_ZR>, bank<"x">, reserved<"x16", "x18">, default_class> {};
/// 32-bit instructions read this class, and calls pass it. The upper half may be anything.
struct GPR32 : register_class<holds<i32>, parts_of<GPR64>, bank<"w">, call_class> {};
/// 32-bit instructions write this class. The upper half is zero.
struct GPR32Z : register_class<holds<zero_extended<i32>>, parts_of<GPR64>, bank<"w">, default_class> {};
/// It holds a truth value that is not in the flags. The whole register is 0 or 1.
struct BOOL : register_class<holds<zero_extended<i1>>, parts_of<GPR64>, bank<"w">, default_class> {};
/// A truth value arrives in this class, since the ABI leaves open what lies above a bool's byte.
struct LOW_BIT : register_class<holds<i1>, parts_of<GPR64>, bank<"w">, arrival_class> {};

struct FPR64 : register_class<holds<f64>, bank<"d", "d31">> {};
struct FPR32 : register_class<holds<f32>, parts_of<FPR64>, bank<"s", "s31">> {};

// These two only serve to count bits.
struct VPR64 : register_class<holds<i64>, parts_of<FPR64>, bank<"v", "v31">> {};
/// It is as wide as an `f64`, so that copies and spills move the zeros above its byte too.
struct FPR8  : register_class<holds<zero_extended<i8>, f64>, parts_of<FPR64>, bank<"b", "b31">> {};
// clang-format on

namespace nzcv = shared::nzcv;
using nzcv::CF, nzcv::clobbers_flags, nzcv::condition, nzcv::NF, nzcv::VF, nzcv::ZF;

using register_classes = group<GPR64, GPR32, GPR32Z, BOOL, GPR64_SP, GPR64_ZR, GPR32_ZR, FPR64,
                               FPR32, FPR8, VPR64, LOW_BIT, hardwired<"xzr", 0>>;

} // namespace ctisel::inline v1::aarch64
