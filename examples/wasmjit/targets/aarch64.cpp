#include "targets/pipeline.hpp"

#include <ctisel/targets/aarch64_processors.hpp>

namespace wasmjit {
namespace {

using namespace ctisel::aarch64;

struct aarch64_machine {
    using target = machine;

    static constexpr architecture isa = architecture::aarch64;
    /// The host's convention must preserve it.
    static constexpr ctisel::register_unit base_register = ctisel::unit_of<machine, "x28">;

    static constexpr std::size_t least_alignment = 4;
    static constexpr std::size_t best_alignment = 16;
    static constexpr std::byte padding{0};
    static constexpr std::string_view assembly_preamble{};

    static constexpr std::array processors{
        tuning{ctisel::processor_of<modelled_machine, cortex_a55>,
               ctisel::rule_cycles<machine, cortex_a55, modelled_machine>}};

    static ctisel::feature_set features() { return {}; }

    static std::uint8_t class_of(type_id type) {
        switch (type) {
        case type_id::i32: return ctisel::class_id_of<machine, GPR32>;
        case type_id::i64: return ctisel::class_id_of<machine, GPR64>;
        case type_id::f32: return ctisel::class_id_of<machine, FPR32>;
        default: return ctisel::class_id_of<machine, FPR64>;
        }
    }
};

} // namespace

const target_description aarch64_target = describe_target<aarch64_machine>();

} // namespace wasmjit
