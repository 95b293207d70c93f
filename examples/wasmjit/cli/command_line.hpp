#pragma once

#include "compiler.hpp"

namespace wasmjit {

extern const std::string_view usage;

enum class command : std::uint8_t { help, version, run, compile, script };
enum class output_form : std::uint8_t { assembly, code, object };

struct command_line {
    command action = command::help;
    std::string input;
    std::string function;
    std::vector<std::string> arguments;

    compile_options options;
    std::uint32_t repeat = 1;
    bool prints_statistics = false;
    output_form emits = output_form::assembly;
    std::string output;
};

/// It takes the arguments of `main`. Options may stand anywhere before `--`. Throws
/// `std::invalid_argument`.
command_line parse_command_line(int count, char* const* words);

} // namespace wasmjit
