#include "cli/command_line.hpp"

#include <charconv>

namespace wasmjit {

const std::string_view usage = R"(usage:
  wasmjit run M.wasm FUNCTION [ARG...]                 print the results, one a line
  wasmjit compile M.wasm [--emit asm|code] [-o FILE]   write assembly, or raw machine code
  wasmjit script S.json                                run a script from wast2json

options:
  --target NAME             x86-64, aarch64, rv32 or rv64; default: the host
  --cpu NAME                select and schedule for this processor
  --features NAME,...       use these extensions too
  --objective speed|size    default: speed
  --allocator NAME          quick (the default for speed) or thorough (the default for size)
  --explicit-bounds-checks  compare addresses with the memory's size, not using guard pages
  --no-bounds-checks        for compile: leave the checks out, to see what they cost
  --emulate                 run under qemu-user, as the other targets do, even on the host's
  --repeat N                compile and run N times, each on a new instance
  --stats                   print counts and the fastest times on stderr, as a line of JSON
)";

namespace {

[[noreturn]] void fail(const std::string& why) { throw std::invalid_argument(why); }

/// Whether `given` is the second of an option's two choices.
bool is_second(const std::string& option, const std::string& given, const std::string& first,
               const std::string& second) {
    if (given != first && given != second) fail(option + " takes " + first + " or " + second);
    return given == second;
}

std::uint32_t parse_repeat(const std::string& text) {
    std::uint32_t count = 0;
    const char* const end = text.data() + text.size();
    if (std::from_chars(text.data(), end, count).ptr != end || count == 0)
        fail("--repeat takes a positive number");
    return count;
}

void read_operands(command_line& line, const std::vector<std::string>& operands) {
    if (operands.empty()) fail("no command given");
    const std::string& name = operands[0];
    if (name == "run") {
        if (operands.size() < 3) fail("run takes a module and a function");
        line.action = command::run;
        line.function = operands[2];
        line.arguments.assign(operands.begin() + 3, operands.end());
    } else if (name == "compile" || name == "script") {
        if (operands.size() != 2) fail(name + " takes one file");
        line.action = name == "compile" ? command::compile : command::script;
    } else {
        fail("unknown command " + name);
    }
    line.input = operands[1];
}

} // namespace

command_line parse_command_line(std::span<const std::string_view> words) {
    command_line line;
    std::vector<std::string> operands;
    std::string for_compile;
    for (auto next = words.begin(); next != words.end();) {
        const std::string word(*next++);
        const auto argument = [&] {
            if (next == words.end()) fail(word + " needs a value");
            return std::string(*next++);
        };
        if (word == "--emit" || word == "-o" || word == "--no-bounds-checks") for_compile = word;
        if (word == "--help" || word == "-h") return {};
        if (word == "--")
            while (next != words.end()) operands.emplace_back(*next++);
        else if (word == "--target")
            line.options.target = target_name(find_target(argument()).isa);
        else if (word == "--cpu")
            line.options.cpu = argument();
        else if (word == "--features")
            line.options.features = argument();
        else if (word == "--emulate")
            line.options.is_emulated = true;
        else if (word == "--no-bounds-checks")
            line.options.omits_bounds_checks = true;
        else if (word == "--objective")
            line.options.goal =
                is_second(word, argument(), "speed", "size") ? objective::size : objective::speed;
        else if (word == "--allocator")
            line.options.effort = is_second(word, argument(), "quick", "thorough")
                                      ? allocation_effort::thorough
                                      : allocation_effort::quick;
        else if (word == "--explicit-bounds-checks")
            line.options.explicit_bounds_checks = true;
        else if (word == "--repeat")
            line.repeat = parse_repeat(argument());
        else if (word == "--stats")
            line.prints_statistics = true;
        else if (word == "--emit")
            line.emits_code = is_second(word, argument(), "asm", "code");
        else if (word == "-o")
            line.output = argument();
        else if (word.starts_with("--"))
            fail("unknown option " + word);
        else
            operands.push_back(word); // Negative numbers are among these.
    }
    read_operands(line, operands);
    check_processor(line.options);
    if (!for_compile.empty() && line.action != command::compile)
        fail(for_compile + " is for compile");
    return line;
}

} // namespace wasmjit
