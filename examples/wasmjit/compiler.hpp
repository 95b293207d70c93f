// From a module's bytes to executable code.
#pragma once

#include "runtime/mapping.hpp"
#include "targets/code_generator.hpp"

namespace wasmjit {

/// An empty name asks for the host. Throws `std::invalid_argument`.
const target_description& find_target(std::string_view name);

struct compile_options {
    std::string target{};
    std::string cpu{}; ///< If given, the processor to select and schedule for.
    objective goal = objective::speed;
    /// Even where the target could rely on guard pages.
    bool explicit_bounds_checks = false;
    std::string* assembly = nullptr; ///< If given, receives a listing.
};

/// Throws `std::invalid_argument` if the target lacks the processor.
void check_processor(const compile_options& options);

struct compiled_module {
    using entry_stub = void (*)(std::uint8_t* base, const void* function);

    wasm_module module;
    bounds_checks checks{};
    bool runs_here = false;
    statistics counts;
    mapping pages;
    std::vector<std::size_t> offsets; ///< Of each symbol.
    /// For each type that the host can call, the symbol of its entry stub.
    std::map<std::uint32_t, std::uint32_t> entries;

    byte_span code() const { return {pages.data(), static_cast<std::size_t>(counts.code_bytes)}; }
    const void* function_address(std::uint32_t function) const {
        return pages.data() + offsets[function];
    }
    entry_stub entry_for(std::uint32_t function) const {
        const std::uint32_t symbol = entries.at(module.functions[function]);
        return reinterpret_cast<entry_stub>(pages.data() + offsets[symbol]);
    }
};

/// `bytes` must outlive the result. Throws `module_error`.
compiled_module compile(byte_span bytes, const compile_options& options);

} // namespace wasmjit
