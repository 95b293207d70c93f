// The little that the compiler knows about a target. Instantiating one takes a while, so each
// lives in a translation unit of its own, behind this interface.
#pragma once

#include "runtime/mapping.hpp"
#include "targets/architecture.hpp"
#include "translate/ir.hpp"

#include <memory>
#include <string>

namespace wasmjit {

enum class objective : std::uint8_t { speed, size };
/// Which register allocator to use. By the objective: the quick one for speed.
enum class allocation_effort : std::uint8_t { by_objective, quick, thorough };

struct statistics {
    std::uint64_t operators = 0;    ///< Of WebAssembly.
    std::uint64_t nodes = 0;        ///< Of the IR.
    std::uint64_t instructions = 0; ///< As selected, before registers are allocated.
    std::uint64_t code_bytes = 0;
    std::uint64_t select_ns = 0;
    std::uint64_t compile_ns = 0;

    void operator+=(const statistics& more) {
        operators += more.operators;
        nodes += more.nodes;
        instructions += more.instructions;
        code_bytes += more.code_bytes;
        select_ns += more.select_ns;
        compile_ns += more.compile_ns;
    }
};

struct function_shape {
    /// A module's functions are the symbols from 0. Its stubs follow them, and library routines
    /// come last.
    std::uint32_t symbol = 0;
    type_span parameters;
    std::uint32_t slot_bytes = 0; ///< Of frame slot 0.
    bool is_entry = false;        ///< See `build_entry`.
    std::string_view routine{};   ///< The name, if it is a library routine.
};

/// Generates the code of one module.
class code_generator {
public:
    virtual ~code_generator() = default;

    virtual target_traits traits() const = 0;
    /// Selects, allocates and encodes a function, and returns its offset in the module's code.
    /// Throws `generation_error`.
    virtual std::size_t add_function(const ir_graph& ir, const function_shape& shape) = 0;
    /// The library routines that the code so far calls. Add them last, in this order.
    virtual std::span<const std::string_view> routines() const = 0;
    /// Resolves the calls, given each symbol's offset, and returns the module's code.
    virtual byte_span link(std::span<const std::size_t> offsets) = 0;
    /// Gives up the writable pages that hold the code.
    virtual mapping release_pages() = 0;
};

class generation_error : public std::runtime_error {
    using runtime_error::runtime_error;
};

struct generator_settings {
    objective goal{};
    statistics& counts;
    std::string* assembly = nullptr; ///< If given, receives a listing.
    std::string_view cpu{};
    std::string_view features{};
    allocation_effort effort{};
};

struct target_description {
    architecture isa{};
    /// Throws `std::invalid_argument` for an unknown processor or feature.
    std::unique_ptr<code_generator> (*make_generator)(const generator_settings&) = nullptr;
};

// Each is defined only if WASMJIT_TARGETS lists it.
extern const target_description x86_64_target, aarch64_target, rv32_target, rv64_target;

} // namespace wasmjit
