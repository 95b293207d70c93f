// What RV32 and RV64 have in common.
#pragma once

#include "cross/build.hpp"

#include <ctisel/targets/riscv_processors.hpp>

namespace cross {

namespace rv = ctisel::riscv;

template <class X>
struct riscv_target {
    using machine = rv::machine<X>;

    static constexpr architecture isa = X::xlen == 32 ? architecture::rv32 : architecture::rv64;
    static constexpr std::array tunings{
        ctisel::tuning_for<machine, rv::sifive7<X>, rv::modelled_machine<X>>};
    static constexpr std::array extensions{
        extension{"zba", ctisel::features_of<machine, rv::Zba>},
        extension{"zbb", ctisel::features_of<machine, rv::Zbb>},
        extension{"near-calls", ctisel::features_of<machine, rv::near_calls>}};

    /// Its base is not one of the registers that compressed instructions need.
    static constexpr target value{.isa = isa,
                                  .compiler = compiler_for<machine, isa>,
                                  .base_register = ctisel::unit_of<machine, "s11">,
                                  .adds_index = false,
                                  .least_alignment = 2,
                                  .processors = tunings,
                                  .extensions = extensions};
};

} // namespace cross
