// What the two Arm targets have in common.
#pragma once

#include "cross/build.hpp"
#include <array>
#include <ctisel/targets/arm_processors.hpp>

namespace cross {

namespace arm = ctisel::arm;

template <class Machine, architecture Isa, ctisel::fixed_string Base>
struct arm_target {
    static constexpr std::array extensions{
        extension{"aligned", ctisel::features_of<Machine, arm::aligned_accesses>}};

    static constexpr target with(std::span<const ctisel::tuning> processors) {
        return {.isa = Isa,
                .compiler = compiler_for<Machine, Isa>,
                .base_register = ctisel::unit_of<Machine, Base>,
                .adds_index = false,
                .least_alignment = 4,
                .assembly_preamble = ".syntax unified\n.thumb\n",
                .processors = processors,
                .extensions = extensions};
    }
};

} // namespace cross
