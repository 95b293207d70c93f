// The library routines that rules may call, under the names of libgcc, libm and libatomic.
#pragma once

#include <array>
#include <cstdint>
#include <ctisel/dsl.hpp>
#include <ctisel/targets/shared/routine_symbol.hpp>
#include <string_view>

namespace ctisel::inline v1::riscv {

// clang-format off
inline constexpr auto routine_names = std::to_array<std::string_view>({
    "__mulsi3", "__muldi3", "__multi3",
    "__divsi3", "__udivsi3", "__modsi3", "__umodsi3", "__divdi3", "__udivdi3", "__moddi3", "__umoddi3",
    "__floatsisf", "__floatunsisf", "__floatdisf", "__floatundisf",
    "__fixsfsi", "__fixunssfsi", "__fixsfdi", "__fixunssfdi",
    "__floatsidf", "__floatunsidf", "__floatdidf", "__floatundidf",
    "__fixdfsi", "__fixunsdfsi", "__fixdfdi", "__fixunsdfdi",
    "__addsf3", "__subsf3", "__mulsf3", "__divsf3", "__eqsf2", "__ltsf2", "__lesf2", "__unordsf2", "__extendsfdf2",
    "__adddf3", "__subdf3", "__muldf3", "__divdf3", "__eqdf2", "__ltdf2", "__ledf2", "__unorddf2", "__truncdfsf2",
    "sqrtf", "floorf", "ceilf", "truncf", "rintf", "fminimumf", "fmaximumf",
    "sqrt",  "floor",  "ceil",  "trunc",  "rint",  "fminimum",  "fmaximum",
    "__atomic_load_4", "__atomic_store_4", "__atomic_exchange_4", "__atomic_compare_exchange_4",
    "__atomic_fetch_add_4", "__atomic_fetch_sub_4",
    "__atomic_fetch_and_4", "__atomic_fetch_or_4", "__atomic_fetch_xor_4",
    "__atomic_load_8", "__atomic_store_8", "__atomic_exchange_8", "__atomic_compare_exchange_8",
    "__atomic_fetch_add_8", "__atomic_fetch_sub_8",
    "__atomic_fetch_and_8", "__atomic_fetch_or_8", "__atomic_fetch_xor_8"});
// clang-format on

/// Routines are the symbols from here on, in the order above. A client's own must be lower.
inline constexpr std::uint32_t first_routine = default_first_routine;

/// The name is empty for a symbol that is not a routine.
constexpr std::string_view routine_name(std::uint32_t symbol) {
    const std::uint32_t position = symbol - first_routine;
    return position < routine_names.size() ? routine_names[position] : std::string_view();
}

template <fixed_string Name>
inline constexpr std::uint32_t routine_symbol = shared::symbol_among(routine_names, Name.chars);

} // namespace ctisel::inline v1::riscv
