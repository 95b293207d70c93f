#include "targets/pipeline.hpp"

#include <ctisel/targets/x86_64_processors.hpp>

namespace wasmjit {
namespace {

using namespace ctisel::x86_64;

#ifdef __x86_64__
constexpr bool is_host = true;

ctisel::feature_set host_features() {
    ctisel::feature_set found;
    if (__builtin_cpu_supports("sse4.1")) found |= ctisel::features_of<machine, SSE41>;
    if (__builtin_cpu_supports("popcnt")) found |= ctisel::features_of<machine, POPCNT>;
    if (__builtin_cpu_supports("lzcnt")) found |= ctisel::features_of<machine, LZCNT>;
    if (__builtin_cpu_supports("bmi")) found |= ctisel::features_of<machine, BMI1>;
    if (__builtin_cpu_supports("bmi2")) found |= ctisel::features_of<machine, BMI2>;
    return found;
}
#else
constexpr bool is_host = false;

ctisel::feature_set host_features() { return {}; }
#endif

struct x86_64_machine {
    using target = machine;

    static constexpr type_id pointer = type_id::i64;
    /// The host's convention must preserve it.
    static constexpr ctisel::register_unit base_register = ctisel::unit_of<machine, "r15">;
    /// System V, with the base register before the other arguments.
    struct entering
        : convention<
              arguments_in<GR64, "r15", "rdi", "rsi", "rdx", "rcx", "r8", "r9">,
              arguments_in<FR64, "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7">,
              results_in<GR64, "rax">, results_in<FR64, "xmm0">,
              callee_saved<GR64, "rbx", "rbp", "r12", "r13", "r14">, stack_word<8>> {};

    static constexpr std::size_t least_alignment = 1;
    static constexpr std::size_t best_alignment = 16;
    static constexpr std::byte padding{0xcc};
    static constexpr std::string_view assembly_preamble = ".intel_syntax noprefix\n";

    static constexpr std::array processors{
        tuning{ctisel::processor_of<modelled_machine, zen3>,
               ctisel::rule_cycles<machine, zen3, modelled_machine>}};

    static ctisel::feature_set features() { return host_features(); }

    static std::uint8_t class_of(type_id type) {
        switch (type) {
        case type_id::i32: return ctisel::class_id_of<machine, GR32>;
        case type_id::i64: return ctisel::class_id_of<machine, GR64>;
        case type_id::f32: return ctisel::class_id_of<machine, FR32>;
        default: return ctisel::class_id_of<machine, FR64>;
        }
    }
};

} // namespace

const target_description x86_64_target{"x86-64", is_host, make_pipeline<x86_64_machine>};

} // namespace wasmjit
