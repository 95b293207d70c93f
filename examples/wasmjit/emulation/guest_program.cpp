#include "emulation/guest_program.hpp"

#include "compiler.hpp"
#include "cross/executable.hpp"
#include "emulation/guest_routines.hpp"

#include <csignal>
#include <cstring>

namespace wasmjit {
namespace {

/// Linux on x86-64 delivers no signal without this flag, though the handler never returns.
constexpr std::uint64_t has_restorer = 0x04000000;

void place(std::vector<std::byte>& text, std::uint32_t address, const auto& bytes) {
    std::memcpy(&text.at(address - guest_layout::text), bytes.data(), bytes.size());
}

/// Lays out a structure whose members each take a word.
std::vector<std::uint8_t> words(architecture isa, std::initializer_list<std::uint64_t> members) {
    std::vector<std::uint8_t> bytes;
    for (const std::uint64_t each : members)
        for (unsigned i = 0; i < pointer_bytes(isa); ++i)
            bytes.push_back(static_cast<std::uint8_t>(each >> (8 * i)));
    return bytes;
}

} // namespace

guest_program build_guest_program(architecture isa) {
    const cross::platform& system = platform_of(isa);
    code_generator generator({.target = std::string(target_name(isa))});
    ctisel::code_module functions(*generator.target.compiler.format);
    ir_builder ir(generator.traits(), context_layout(wasm_module{}));
    std::uint32_t symbol = 0;
    const auto add = [&](const auto& build, const auto&... arguments) {
        build(ir, arguments...);
        functions.define(symbol, generator.compile(ir.f, symbol == 0));
        return callable(isa, guest_layout::code + functions.offset_of(symbol++));
    };

    guest_program program;
    program.serve = add(build_serve, isa);
    program.memory_grow = add(build_report, guest_event::grow_memory);
    program.memory_copy = add(build_memory_copy);
    program.memory_fill = add(build_memory_fill);
    program.call_import = add(build_report, guest_event::call_import);
    const std::uint64_t handler = add(build_report, guest_event::signalled);
    if (const ctisel::compile_error error = functions.link();
        error.stage != ctisel::compile_stage::none)
        throw std::runtime_error("internal error (" + std::string(describe(error).view()) + ")");

    using namespace guest_layout;
    constexpr std::uint32_t stack_start = message + sizeof(guest_message);
    std::vector<std::byte> image(code - text + functions.code().size());
    place(image, system_call, system.code.system_call);
    place(image, enter, system.code.enter);
    place(image, resume, system.code.resume);
    place(image, signal_action,
          words(isa, {handler, SA_SIGINFO | SA_ONSTACK | SA_NODEFER | has_restorer}));
    place(image, signal_stack, words(isa, {stack_start, 0, end - stack_start}));
    place(image, code, functions.code());
    program.elf = cross::make_executable(isa, {text, image}, {message, {}, end - message},
                                         static_cast<std::uint32_t>(program.serve));
    return program;
}

} // namespace wasmjit
