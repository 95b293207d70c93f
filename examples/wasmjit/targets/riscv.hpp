// What RV32 and RV64 have in common.
#pragma once

#include "targets/pipeline.hpp"

#include <ctisel/targets/riscv_processors.hpp>

namespace wasmjit {

namespace rv = ctisel::riscv;

template <class X>
struct riscv_machine {
    using target = rv::modelled_machine<X>;

    static constexpr architecture isa = X::xlen == 32 ? architecture::rv32 : architecture::rv64;
    /// Not one of the registers that compressed instructions need.
    static constexpr ctisel::register_unit base_register = ctisel::unit_of<target, "s11">;

    static constexpr std::size_t least_alignment = 2;
    static constexpr std::size_t best_alignment = 4;
    static constexpr std::byte padding{0};
    static constexpr std::string_view assembly_preamble{};

    static constexpr std::array processors{tuning{ctisel::processor_of<target, rv::sifive7<X>>,
                                                  ctisel::rule_cycles<target, rv::sifive7<X>>}};

    static constexpr std::array extensions{
        extension{"zba", ctisel::features_of<target, rv::Zba>},
        extension{"zbb", ctisel::features_of<target, rv::Zbb>},
        extension{"near-calls", ctisel::features_of<target, rv::near_calls>}};

    static ctisel::feature_set features() { return {}; }

    static std::string_view routine_name(std::uint32_t symbol) { return rv::routine_name(symbol); }

    static std::uint8_t class_of(type_id type) {
        switch (type) {
        case type_id::i32: return rv::parameter_class<X, rv::i32, target>;
        case type_id::i64: return rv::parameter_class<X, rv::i64, target>;
        case type_id::f32: return rv::parameter_class<X, rv::f32, target>;
        default: return rv::parameter_class<X, rv::f64, target>;
        }
    }
};

} // namespace wasmjit
