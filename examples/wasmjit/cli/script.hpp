// Runs the scripts that wabt's wast2json writes.
#pragma once

#include "compiler.hpp"

#include <iosfwd>

namespace wasmjit {

struct script_outcome {
    std::size_t passed = 0;
    std::size_t failed = 0;
    std::size_t skipped = 0; ///< Only commands about modules in the text format.
    statistics counts;       ///< Summed over the `module` commands.
};

/// Every command counts once, and each failure gets a line in `out`. Throws `std::runtime_error`
/// only if the script itself cannot be read.
script_outcome run_script(const std::string& path, const compile_options& options,
                          std::uint32_t repeat, std::ostream& out);

} // namespace wasmjit
