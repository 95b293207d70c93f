// Instantiates a configuration for the shared cases. Include it in one unit only.
#pragma once

#include "targets/common/describe.hpp"
#include <ctisel/targets/arm.hpp>

namespace arm_test {

namespace arm = ctisel::arm;

/// Gives the IR to `Select` as the legaliser leaves it.
template <class Target, auto Select>
harness::selected_code select_legalized(const harness::graph& ir,
                                        const ctisel::select_options& options) {
    std::vector<ctisel::type_id> parameters;
    for (std::size_t i = 0; i < ir.size(); ++i) {
        const auto node = ir.node_at(i);
        if (ir.operation(node) != ctisel::operation_id::argument) continue;
        const auto position = static_cast<std::size_t>(ir.constant(node));
        parameters.resize(std::max(parameters.size(), position + 1), ctisel::type_id::i32);
        parameters[position] = ir.type(node);
    }
    static std::vector<std::byte> bytes;
    bytes.resize(std::max(bytes.size(), 32768 * ir.size()));
    ctisel::arena memory(bytes);
    const ctisel::legal_ir legal = ctisel::legalize<Target>(
        ir, {parameters, {}}, memory,
        {options.goal, options.features, ctisel::first_library_routine<Target>});
    if (!legal) throw std::runtime_error(std::string(describe(legal.error().cause)));
    return Select(legal, options);
}

template <class X>
harness::subject describe(std::string_view name, const harness::architecture& isa,
                          std::string_view assembler_options) {
    using target = arm::machine<X>;
    harness::subject made = harness::describe<target>(name, isa, assembler_options);
    made.select = select_legalized<target, harness::select_with<target, ctisel::legal_ir>>;
    made.select_cached =
        select_legalized<target, harness::select_cached_with<target, ctisel::legal_ir>>;
    made.alignment_features = ctisel::features_of<target, arm::aligned_accesses>;
    return made;
}

// clang-format off
inline constexpr auto cortex_m0  = harness::thumb("thumbv6m",  "-mcpu=cortex-m0 -mfloat-abi=soft");
inline constexpr auto cortex_m3  = harness::thumb("thumbv7m",  "-mcpu=cortex-m3 -mfloat-abi=soft");
inline constexpr auto cortex_m4f = harness::thumb("thumbv7em", "-mcpu=cortex-m4 -mfpu=fpv4-sp-d16 -mfloat-abi=hard");
inline constexpr auto softfp_m4f = harness::thumb("thumbv7em", "-mcpu=cortex-m4 -mfpu=fpv4-sp-d16 -mfloat-abi=softfp");
inline constexpr auto cortex_m7  = harness::thumb("thumbv7em", "-mcpu=cortex-m7 -mfpu=fpv5-d16 -mfloat-abi=hard");
// clang-format on

} // namespace arm_test
