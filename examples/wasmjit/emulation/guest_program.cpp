#include "emulation/guest_program.hpp"

#include "compiler.hpp"
#include "emulation/elf_file.hpp"
#include "emulation/guest_routines.hpp"

#include <csignal>
#include <cstring>

namespace wasmjit {
namespace {

/// Linux on x86-64 delivers no signal without this flag, though the handler never returns.
constexpr std::uint64_t has_restorer = 0x04000000;

void place(guest_program& program, std::uint32_t address, const auto& bytes) {
    std::memcpy(&program.elf.at(address - guest_layout::text), bytes.data(), bytes.size());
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
    const platform& system = platform_of(isa);
    statistics unused;
    const auto generator = find_target(target_name(isa)).make_generator({objective::speed, unused});
    ir_builder ir(generator->traits(), context_layout(wasm_module{}));
    std::vector<std::size_t> offsets;
    const auto add = [&](const std::vector<type_id>& parameters) {
        const auto symbol = static_cast<std::uint32_t>(offsets.size());
        offsets.push_back(generator->add_function(
            ir.graph(), {.symbol = symbol, .parameters = parameters, .is_entry = symbol == 0}));
        return guest_layout::code + offsets.back();
    };

    guest_program program;
    program.serve = add(build_serve(ir, system.calls));
    program.memory_grow = add(build_report(ir, guest_event::grow_memory));
    program.memory_copy = add(build_memory_copy(ir));
    program.memory_fill = add(build_memory_fill(ir));
    program.call_import = add(build_report(ir, guest_event::call_import));
    const std::uint64_t handler = add(build_report(ir, guest_event::signalled));
    const byte_span code = generator->link(offsets);

    using namespace guest_layout;
    constexpr std::uint32_t stack_start = message + sizeof(guest_message);
    program.elf.resize(guest_layout::code - text + code.size());
    write_elf_headers(program.elf, isa, program.serve);
    place(program, system_call, system.code.system_call);
    place(program, enter, system.code.enter);
    place(program, resume, system.code.resume);
    place(program, signal_action,
          words(isa, {handler, SA_SIGINFO | SA_ONSTACK | SA_NODEFER | has_restorer}));
    place(program, signal_stack, words(isa, {stack_start, 0, end - stack_start}));
    place(program, guest_layout::code, code);
    return program;
}

} // namespace wasmjit
