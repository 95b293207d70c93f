#include "targets/pipeline.hpp"

#include <ctisel/targets/x86_64_processors.hpp>

namespace wasmjit {
namespace {

using namespace ctisel::x86_64;

using memory_index = in<"index", GR32Z>;
struct whole_address
    : rule<linear_address<base_register, memory_index, displacement>,
           emit<at_base_index_disp, base_register, memory_index, lit<1>, displacement>> {};
struct wasm_machine : target<edition<2>, extends<machine>, whole_address> {};

#ifdef __x86_64__
ctisel::feature_set host_features() {
    ctisel::feature_set found;
    if (__builtin_cpu_supports("sse4.1")) found |= ctisel::features_of<wasm_machine, SSE41>;
    if (__builtin_cpu_supports("popcnt")) found |= ctisel::features_of<wasm_machine, POPCNT>;
    if (__builtin_cpu_supports("lzcnt")) found |= ctisel::features_of<wasm_machine, LZCNT>;
    if (__builtin_cpu_supports("bmi")) found |= ctisel::features_of<wasm_machine, BMI1>;
    if (__builtin_cpu_supports("bmi2")) found |= ctisel::features_of<wasm_machine, BMI2>;
    return found;
}
#else
ctisel::feature_set host_features() { return {}; }
#endif

struct x86_64_machine {
    using target = wasm_machine;

    static constexpr architecture isa = architecture::x86_64;
    /// The host's convention must preserve it.
    static constexpr ctisel::register_unit base_register = ctisel::unit_of<wasm_machine, "r15">;

    static constexpr std::size_t least_alignment = 1;
    static constexpr std::size_t best_alignment = 16;
    static constexpr std::byte padding{0xcc};
    static constexpr std::string_view assembly_preamble = ".intel_syntax noprefix\n";

    static constexpr std::array processors{
        tuning{ctisel::processor_of<modelled_machine, zen3>,
               ctisel::rule_cycles<wasm_machine, zen3, modelled_machine>}};

    static ctisel::feature_set features() { return host_features(); }

    static std::uint8_t class_of(type_id type) {
        switch (type) {
        case type_id::i32: return ctisel::class_id_of<wasm_machine, GR32>;
        case type_id::i64: return ctisel::class_id_of<wasm_machine, GR64>;
        case type_id::f32: return ctisel::class_id_of<wasm_machine, FR32>;
        default: return ctisel::class_id_of<wasm_machine, FR64>;
        }
    }
};

} // namespace

const target_description x86_64_target = describe_target<x86_64_machine>();

} // namespace wasmjit
