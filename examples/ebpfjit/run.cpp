#include "run.hpp"

#include "cross/executable.hpp"
#include "cross/process.hpp"
#include "cross/routines.hpp"
#include "translator.hpp"

#include <algorithm>
#include <ctisel/jit_runtime.hpp>
#include <numeric>

namespace ebpfjit {
namespace {

using ctisel::dsl::i64;

// Addresses in the emulator.
constexpr std::uint32_t system_call = 0x10000;
constexpr std::uint32_t functions = 0x10100;
constexpr std::uint32_t data = 0x10000000;

void require(const ctisel::compile_error& error) {
    if (error.stage != ctisel::compile_stage::none)
        throw std::runtime_error(std::string(describe(error).view()));
}

/// It calls symbol 0, sends r0 to the host, and exits.
void build_start(ctisel::function& f, cross::architecture isa, std::size_t memory_bytes) {
    const cross::platform& system = platform_of(isa);
    f.reset({});
    const auto word = [&](std::int64_t number) { return f.constant(f.options().pointer, number); };
    const ctisel::ir_value zero = f.constant<i64>(0);
    const ctisel::ir_value result = f.slot(8, 8);
    f.make<ctisel::dsl::op::store>(result,
                                   f.call<i64>(f.symbol(0), f.constant<i64>(data),
                                               f.constant<i64>(memory_bytes), zero, zero, zero));
    for (const std::uint16_t number : {system.calls.write, system.calls.exit_group})
        f.call(word(static_cast<std::int64_t>(callable(isa, system_call))), word(0), result,
               word(8), word(0), word(0), word(0), word(number));
    f.trap();
}

} // namespace

std::uint64_t run_here(const cross::target& target, const program& whole,
                       std::span<std::byte> memory) {
    ctisel::built_jit jit(target.compiler);
    jit.options.omits_assembly = true;
    std::vector<std::uint32_t> symbols(whole.function_count());
    std::ranges::generate(symbols, [&] { return jit.declare(); });
    ctisel::function f;
    ebpf_function* first = nullptr;
    for (std::size_t i = 0; i != symbols.size(); ++i) {
        translate(whole, i, symbols, f);
        const ctisel::jit_result made = jit.define<ebpf_function>(symbols[i], f);
        require(made.error);
        if (i == 0) first = *made;
    }
    return first(reinterpret_cast<std::uintptr_t>(memory.data()), memory.size(), 0, 0, 0);
}

std::uint64_t run_emulated(const cross::target& target, const program& whole,
                           std::span<const std::byte> memory) {
    const cross::platform& system = platform_of(target.isa);
    ctisel::code_module code(*target.compiler.format);
    ctisel::function f({}, {.pointer = target.compiler.pointer});
    ctisel::growing_arena working;
    const auto define = [&](std::uint32_t symbol) {
        if (!code.define(symbol, compile(target.compiler, f, working, {.omits_assembly = true})))
            require(code.link());
    };
    std::vector<std::uint32_t> symbols(whole.function_count());
    std::iota(symbols.begin(), symbols.end(), 0);
    for (const std::uint32_t each : symbols) {
        translate(whole, each, symbols, f);
        define(each);
    }
    const std::uint32_t start = symbols.back() + 1;
    build_start(f, target.isa, memory.size());
    define(start);
    for (std::uint32_t routine = 0; (routine = code.next_undefined()) != ctisel::no_symbol;) {
        cross::build_routine(f, target.compiler.format->routine_name(routine));
        define(routine);
    }
    require(code.link());

    std::vector<std::byte> text(functions - system_call);
    std::ranges::copy(std::as_bytes(std::span(system.code.system_call)), text.begin());
    text.insert(text.end(), code.code().begin(), code.code().end());
    const auto entry = static_cast<std::uint32_t>(functions + code.offset_of(start));
    std::uint64_t result = 0;
    cross::process(target.isa, make_executable(target.isa, cross::segment{system_call, text},
                                               {data, memory, 1}, entry))
        .receive(std::as_writable_bytes(std::span(&result, 1)));
    return result;
}

} // namespace ebpfjit
