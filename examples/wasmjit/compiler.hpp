// From a module's bytes to executable code, a listing or an object file.
#pragma once

#include "code_generator.hpp"

#include <ctisel/jit_runtime.hpp>

namespace wasmjit {

using cross::architecture;

struct compile_options : generator_options {
    /// Even where the target could rely on guard pages.
    bool explicit_bounds_checks = false;
    /// For measuring code. It cannot be run.
    bool omits_bounds_checks = false;
    bool is_emulated = false; ///< Even if the host could run the code.
};

struct compiled_module {
    wasm_module module;
    /// The module's functions are the symbols from 0, and its entry stubs follow them.
    ctisel::code_module functions;
    bounds_checks checks{};
    architecture isa{};
    bool is_safe = false; ///< No bounds check was left out.
    bool is_emulated = false;
    statistics counts{};
    /// For each type that the host can call, the symbol of its entry stub.
    std::map<std::uint32_t, std::uint32_t> entries{};

    const void* address_of(std::uint32_t symbol) const {
        return functions.code().data() + functions.offset_of(symbol);
    }
    std::uint32_t entry_for(std::uint32_t function) const {
        return entries.at(module.functions[function]);
    }
};

// These throw `module_error`.

/// `bytes` must outlive the result.
compiled_module compile(byte_span bytes, const compile_options& options);
std::string compile_to_assembly(byte_span bytes, const compile_options& options);
/// An exported function has its export's name, if a linker can take that.
std::vector<std::byte> compile_to_object(byte_span bytes, const compile_options& options);

} // namespace wasmjit
