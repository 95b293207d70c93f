#include "cli/command_line.hpp"
#include "cli/files.hpp"
#include "cli/script.hpp"
#include "cli/values.hpp"
#include "runtime/traps.hpp"
#include "stopwatch.hpp"

#include <iostream>

namespace wasmjit {
namespace {

enum exit_status : std::uint8_t { success, failure, misuse };

void print_statistics(const command_line& line, const statistics& counts,
                      std::optional<std::uint64_t> run_ns = {}) {
    if (!line.prints_statistics) return;
    std::cerr << "{\"operators\": " << counts.operators << ", \"nodes\": " << counts.nodes
              << ", \"instructions\": " << counts.instructions
              << ", \"code_bytes\": " << counts.code_bytes
              << ", \"select_ns\": " << counts.select_ns
              << ", \"compile_ns\": " << counts.compile_ns;
    if (run_ns) std::cerr << ", \"run_ns\": " << *run_ns;
    std::cerr << "}\n";
}

value_list parse_arguments(const command_line& line, type_span types) {
    if (line.arguments.size() != types.size())
        throw std::invalid_argument(line.function + " takes " + std::to_string(types.size()) +
                                    (types.size() == 1 ? " argument" : " arguments") + ", not " +
                                    std::to_string(line.arguments.size()));
    value_list arguments;
    for (const type_id type : types)
        arguments.push_back(parse_value(type, line.arguments[arguments.size()]));
    return arguments;
}

exit_status run_function(const command_line& line) {
    const module_file file(line.input, line.options, line.repeat);
    const wasm_module& module = file.compiled.module;
    const std::uint32_t function = module.find_export(line.function, external_kind::function);
    const value_list arguments = parse_arguments(line, module.signature_of(function).parameters);
    const std::vector<host_function> host = spectest_functions(std::cout);
    value_list results;
    std::uint64_t run_ns = UINT64_MAX;
    on_guarded_stack([&] {
        for (std::uint32_t i = 0; i < line.repeat; ++i) {
            instance fresh(file.compiled, host);
            const stopwatch running;
            results = fresh.invoke(line.function, arguments);
            run_ns = std::min(run_ns, running.elapsed_ns());
        }
    });
    for (const typed_value& each : results) std::cout << to_string(each) << '\n';
    print_statistics(line, file.compiled.counts, run_ns);
    return success;
}

exit_status compile_module(const command_line& line) {
    if (would_overwrite(line.output, line.input))
        throw std::invalid_argument("-o " + line.output + " would overwrite the input");
    const module_file file(line.input, line.options, line.repeat);
    // The other forms are compilations of their own, so that they do not count in the statistics.
    if (line.emits == output_form::code) {
        write_file(line.output, file.compiled.functions.code());
    } else if (line.emits == output_form::object) {
        write_file(line.output, compile_to_object(file.bytes, line.options));
    } else {
        const std::string text = compile_to_assembly(file.bytes, line.options);
        write_file(line.output, std::as_bytes(std::span(text)));
    }
    print_statistics(line, file.compiled.counts);
    return success;
}

exit_status check_script(const command_line& line) {
    const script_outcome outcome = run_script(line.input, line.options, line.repeat, std::cout);
    print_statistics(line, outcome.counts);
    std::cout << outcome.passed << " passed, " << outcome.failed << " failed, " << outcome.skipped
              << " skipped\n";
    return outcome.failed == 0 ? success : failure;
}

exit_status perform(const command_line& line) {
    switch (line.action) {
    case command::run: return run_function(line);
    case command::compile: return compile_module(line);
    case command::script: return check_script(line);
    case command::version: std::cout << "wasmjit " WASMJIT_VERSION "\n"; return success;
    default: std::cout << usage; return success;
    }
}

exit_status complain(exit_status status, const std::string& message) {
    std::cerr << "wasmjit: " << one_line(message) << '\n';
    return status;
}

exit_status run_program(int count, char* const* words) {
    command_line line;
    try {
        line = parse_command_line(count, words);
    } catch (const std::invalid_argument& error) {
        return complain(misuse, error.what() + std::string(" (see wasmjit --help)"));
    }
    try {
        const exit_status status = perform(line);
        return std::cout.flush() ? status : complain(failure, "cannot write the output");
    } catch (const trap& caught) {
        return complain(failure, std::string("trap: ") + caught.what());
    } catch (const std::invalid_argument& error) {
        return complain(misuse, line.input + ": " + error.what());
    } catch (const std::bad_alloc&) {
        return complain(failure, line.input + ": out of memory");
    } catch (const std::system_error& error) {
        return complain(failure, error.what());
    } catch (const std::exception& error) {
        return complain(failure, line.input + ": " + error.what());
    }
}

} // namespace
} // namespace wasmjit

int main(int count, char** words) { return wasmjit::run_program(count, words); }
