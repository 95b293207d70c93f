// Instantiates a configuration for the tests. Include it in one unit only.
#pragma once

#include "targets/common/describe.hpp"
#include "targets/riscv/configuration.hpp"
#include <ctisel/targets/riscv.hpp>

namespace riscv_test {

namespace rv = ctisel::riscv;

template <class X>
std::uint8_t class_of(ctisel::type_id type) {
    switch (type) {
    case ctisel::type_id::i32: return rv::parameter_class<X, rv::i32>;
    case ctisel::type_id::i64: return rv::parameter_class<X, rv::i64>;
    case ctisel::type_id::f32: return rv::parameter_class<X, rv::f32>;
    default: return rv::parameter_class<X, rv::f64>;
    }
}

template <class X>
harness::code compile_with(const harness::graph& ir, std::span<const ctisel::type_id> parameters,
                           std::uint32_t slot_bytes) {
    const harness::selected_code selected = harness::select_with<rv::machine<X>>(ir, {});
    if (!selected.outcome) throw std::runtime_error(std::string(describe(selected.outcome.error)));
    std::vector<std::uint8_t> classes;
    for (const ctisel::type_id each : parameters) classes.push_back(class_of<X>(each));
    const ctisel::frame_slot_shape slot{slot_bytes, 8};
    const harness::allocated_code allocated =
        harness::allocate_with<rv::machine<X>>(selected,
                                               {.register_count = selected.outcome.register_count,
                                                .parameters = classes,
                                                .slots = {&slot, 1}},
                                               harness::allocator_kind::thorough);
    if (!allocated.outcome)
        throw std::runtime_error(std::string(describe(allocated.outcome.error)));
    return static_cast<const harness::code&>(allocated);
}

template <class X, class... Optional>
configuration configure(std::string_view name, std::string_view assembler_options,
                        std::string_view clang_options) {
    harness::subject described = harness::describe<rv::machine<X>>(
        name, X::xlen == 32 ? harness::riscv32 : harness::riscv64, assembler_options);
    described.clang_options = clang_options;
    return {described, ctisel::features_of<rv::machine<X>, Optional...>, compile_with<X>};
}

} // namespace riscv_test
