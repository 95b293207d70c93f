// Whole files in and out. Failures throw `std::runtime_error`, with the path and the cause.
#pragma once

#include "compiler.hpp"

namespace wasmjit {

/// Reads no more than `limits::module_bytes`.
std::vector<std::uint8_t> read_file(const std::string& path);
/// An empty path, or "-", stands for the standard output.
void write_file(const std::string& path, std::span<const std::byte> bytes);
/// Whether `write_file(output, ...)` would destroy `input`, by whatever path or link it reaches it.
bool would_overwrite(const std::string& output, const std::string& input);

/// Replaces control characters, so that a name from a file cannot break a message's line.
std::string one_line(std::string text);

/// A module's bytes, kept for as long as the code that refers to them.
struct module_file {
    /// Compiles `repeat` times, and keeps the least times in the statistics.
    module_file(const std::string& path, const compile_options& options, std::uint32_t repeat);

    std::vector<std::uint8_t> bytes;
    compiled_module compiled;
};

} // namespace wasmjit
