// From a module's bytes to executable code.
#pragma once

#include "runtime/mapping.hpp"
#include "targets/code_generator.hpp"

namespace wasmjit {

/// An empty name asks for the host. Throws `std::invalid_argument`.
const target_description& find_target(std::string_view name);

struct compile_options {
    std::string target{};
    std::string cpu{};      ///< If given, the processor to select and schedule for.
    std::string features{}; ///< Extensions to use, with commas between.
    objective goal = objective::speed;
    allocation_effort effort = allocation_effort::by_objective;
    /// Even where the target could rely on guard pages.
    bool explicit_bounds_checks = false;
    /// For measuring code. It cannot be run.
    bool omits_bounds_checks = false;
    bool is_emulated = false;        ///< Even if the host could run the code.
    std::string* assembly = nullptr; ///< If given, receives a listing.
};

/// Throws `std::invalid_argument` if the target lacks the processor or a feature.
void check_processor(const compile_options& options);

struct compiled_module {
    wasm_module module;
    bounds_checks checks{};
    architecture isa{};
    bool is_safe = false; ///< No bounds check was left out.
    bool is_emulated = false;
    statistics counts;
    mapping pages;
    std::vector<std::size_t> offsets; ///< Of each symbol.
    /// For each type that the host can call, the symbol of its entry stub.
    std::map<std::uint32_t, std::uint32_t> entries;

    byte_span code() const { return {pages.data(), static_cast<std::size_t>(counts.code_bytes)}; }
    const void* address_of(std::uint32_t symbol) const { return pages.data() + offsets[symbol]; }
    std::uint32_t entry_for(std::uint32_t function) const {
        return entries.at(module.functions[function]);
    }
};

/// `bytes` must outlive the result. Throws `module_error`.
compiled_module compile(byte_span bytes, const compile_options& options);

} // namespace wasmjit
