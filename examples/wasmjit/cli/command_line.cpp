#include "cli/command_line.hpp"

#include <charconv>
#include <getopt.h>

namespace wasmjit {

const std::string_view usage = R"(usage:
  wasmjit run M.wasm FUNCTION [ARG...]                 print the results, one a line
  wasmjit compile M.wasm [--emit FORM] [-o FILE]       write asm (the default), raw code, or an ELF object
  wasmjit script S.json                                run a script from wast2json

options:
  --target NAME             x86-64, aarch64, rv32, rv64, armv7em or armv6m; default: the host
  --cpu NAME                select and schedule for this processor
  --features NAME,...       use these extensions too
  --objective speed|size    default: speed
  --allocator NAME          quick (the default for speed) or thorough (the default for size)
  --explicit-bounds-checks  compare addresses with the memory's size, not using guard pages
  --no-bounds-checks        for compile: leave the checks out, to see what they cost
  --emulate                 run under qemu-user, as the other targets do, even on the host's
  --repeat N                compile and run N times, each on a new instance
  --stats                   print counts and the fastest times on stderr, as a line of JSON
  --help, --version         print this text, or the version

A value may also follow an equals sign, as in --target=rv32.
)";

namespace {

[[noreturn]] void refuse_usage(const std::string& why) { throw std::invalid_argument(why); }

/// Whether `given` is the second of an option's two choices.
bool is_second(const std::string& option, const std::string& given, const std::string& first,
               const std::string& second) {
    if (given != first && given != second)
        refuse_usage(option + " takes " + first + " or " + second);
    return given == second;
}

output_form parse_output_form(const std::string& text) {
    if (text == "asm") return output_form::assembly;
    if (text == "code") return output_form::code;
    if (text != "object") refuse_usage("--emit takes asm, code or object");
    return output_form::object;
}

std::uint32_t parse_repeat(const std::string& text) {
    std::uint32_t count = 0;
    const char* const end = text.data() + text.size();
    if (std::from_chars(text.data(), end, count).ptr != end || count == 0)
        refuse_usage("--repeat takes a positive number");
    return count;
}

void read_operands(command_line& line, const std::vector<std::string>& operands) {
    if (operands.empty()) refuse_usage("no command given");
    const std::string& name = operands[0];
    if (name == "run") {
        if (operands.size() < 3) refuse_usage("run takes a module and a function");
        line.action = command::run;
        line.function = operands[2];
        line.arguments.assign(operands.begin() + 3, operands.end());
    } else if (name == "compile" || name == "script") {
        if (operands.size() != 2) refuse_usage(name + " takes one file");
        line.action = name == "compile" ? command::compile : command::script;
    } else {
        refuse_usage("unknown command " + name);
    }
    line.input = operands[1];
}

enum class flag : std::uint16_t {
    // clang-format off
    help = 'h', output = 'o', missing_value = ':', unknown = '?',
    version = 256, target, cpu, features, objective, allocator, explicit_bounds_checks,
    no_bounds_checks, emulate, repeat, stats, emit,
    // clang-format on
};

constexpr option long_option(const char* name, int value, flag which) {
    return {name, value, nullptr, static_cast<int>(which)};
}

constexpr option long_options[] = {
    long_option("help", no_argument, flag::help),
    long_option("version", no_argument, flag::version),
    long_option("output", required_argument, flag::output),
    long_option("emit", required_argument, flag::emit),
    long_option("target", required_argument, flag::target),
    long_option("cpu", required_argument, flag::cpu),
    long_option("features", required_argument, flag::features),
    long_option("objective", required_argument, flag::objective),
    long_option("allocator", required_argument, flag::allocator),
    long_option("explicit-bounds-checks", no_argument, flag::explicit_bounds_checks),
    long_option("no-bounds-checks", no_argument, flag::no_bounds_checks),
    long_option("emulate", no_argument, flag::emulate),
    long_option("repeat", required_argument, flag::repeat),
    long_option("stats", no_argument, flag::stats),
    {}};

/// `getopt_long` would take the arguments -7 and -inf for options, so it is shown only these words.
bool is_option(std::string_view word) {
    return word.starts_with("--") || word.starts_with("-o") || word == "-h";
}

void apply_option(command_line& line, flag which, const std::string& name,
                  const std::string& value) {
    compile_options& options = line.options;
    switch (which) {
    case flag::target: options.target = target_name(cross::find_target(value).isa); break;
    case flag::cpu: options.cpu = value; break;
    case flag::features: options.features = value; break;
    case flag::objective:
        options.goal = is_second(name, value, "speed", "size") ? ctisel::objective::size
                                                               : ctisel::objective::speed;
        break;
    case flag::allocator:
        options.effort = is_second(name, value, "quick", "thorough")
                             ? ctisel::allocation_effort::thorough
                             : ctisel::allocation_effort::quick;
        break;
    case flag::explicit_bounds_checks: options.explicit_bounds_checks = true; break;
    case flag::no_bounds_checks: options.omits_bounds_checks = true; break;
    case flag::emulate: options.is_emulated = true; break;
    case flag::repeat: line.repeat = parse_repeat(value); break;
    case flag::stats: line.prints_statistics = true; break;
    case flag::emit: line.emits = parse_output_form(value); break;
    case flag::output: line.output = value; break;
    case flag::missing_value: refuse_usage(name + " needs a value");
    default: refuse_usage(optopt != 0 ? name + " takes no value" : "unknown option " + name);
    }
}

} // namespace

command_line parse_command_line(int count, char* const* words) {
    command_line line;
    std::vector<std::string> operands;
    std::string for_compile;
    for (optind = 1; optind < count;) {
        const std::string word = words[optind];
        if (!is_option(word)) {
            operands.emplace_back(words[optind++]);
            continue;
        }
        const int found = getopt_long(count, words, "+:ho:", long_options, nullptr);
        if (found == -1) break; // The word was "--".
        const auto which = static_cast<flag>(found);
        if (which == flag::help || which == flag::version) {
            line.action = which == flag::help ? command::help : command::version;
            return line;
        }
        const std::string name = word.substr(0, word.starts_with("--") ? word.find('=') : 2);
        apply_option(line, which, name, optarg != nullptr ? optarg : "");
        if (which == flag::emit || which == flag::output || which == flag::no_bounds_checks)
            for_compile = name;
    }
    if (optind < count) operands.insert(operands.end(), words + optind, words + count);
    read_operands(line, operands);
    if (!line.options.cpu.empty() || !line.options.features.empty()) {
        const cross::target& target = cross::find_target(line.options.target);
        target.find_processor(line.options.cpu);
        target.find_features(line.options.features);
    }
    if (!for_compile.empty() && line.action != command::compile)
        refuse_usage(for_compile + " is for compile");
    return line;
}

} // namespace wasmjit
