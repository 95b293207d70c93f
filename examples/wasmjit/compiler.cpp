#include "compiler.hpp"

#include "cross/routines.hpp"
#include "translate/stubs.hpp"
#include "translate/translator.hpp"

#include <ctisel/object.hpp>
#include <functional>
#include <set>

namespace wasmjit {
namespace {

/// Takes one function at a time through every stage, so that its IR stays in the cache.
class module_compiler {
public:
    const wasm_module& module;
    code_generator generator;
    const ctisel::object_format& format = *generator.target.compiler.format;
    ir_builder ir;
    std::map<std::uint32_t, std::uint32_t> entries{};
    /// Receives each function. If `names` is set, the function has a listing.
    std::function<void(std::uint32_t symbol, const ctisel::compiled&)> deliver{};
    std::function<ctisel::assembly_names(std::uint32_t symbol)> names{};

    module_compiler(const wasm_module& decoded, const compile_options& options)
        : module(decoded), generator(options), ir(traits_for(options), context_layout(module)) {
        const auto add_entry = [&](std::uint32_t function) {
            entries.try_emplace(module.functions[function], symbol_count());
        };
        for (const auto& [name, exported] : module.exports)
            if (exported.kind == external_kind::function) add_entry(exported.index);
        if (module.start) add_entry(*module.start);
    }

    std::uint32_t symbol_count() const {
        return static_cast<std::uint32_t>(module.functions.size() + entries.size());
    }

    void compile_functions() {
        std::uint32_t function = 0;
        for (const import_entry& each : module.imports) {
            if (each.kind != external_kind::function) continue;
            build_import_thunk(ir, function, module.signature_of(function));
            generate(function++, each.offset);
        }
        translator builder(module, ir);
        for (const reader& source : module.bodies) {
            generator.counts.operators += builder.translate(function);
            generate(function++, source.offset());
        }
        for (const auto& [type, symbol] : entries) {
            build_entry(ir, module.types[type]);
            generate(symbol, 0, true);
        }
    }

    /// Compiles the library routines that `code` calls and lacks, and then links it.
    void complete(ctisel::code_module& code) {
        for (std::uint32_t routine = 0; (routine = code.next_undefined()) != ctisel::no_symbol;) {
            cross::build_routine(ir.f, format.routine_name(routine));
            generate(routine, 0);
        }
        require(code.link());
    }

    static void require(const ctisel::compile_error& error) {
        if (error.linking == ctisel::link_error::out_of_memory) throw std::bad_alloc();
        if (error.stage != ctisel::compile_stage::none)
            throw std::runtime_error(std::string(describe(error).view()));
    }

    void define(ctisel::code_module& code, std::uint32_t symbol, const ctisel::compiled& made) {
        if (!code.define(symbol, made)) require(code.link());
    }

private:
    target_traits traits_for(const compile_options& options) const {
        target_traits traits = generator.traits();
        if (options.explicit_bounds_checks) traits.checks = bounds_checks::explicit_checks;
        if (options.omits_bounds_checks) traits.checks = bounds_checks::guard_pages;
        return traits;
    }

    void generate(std::uint32_t symbol, std::size_t source_offset, bool is_entry = false) {
        const ctisel::assembly_names listed = names ? names(symbol) : ctisel::assembly_names{};
        const ctisel::compiled made = generator.compile(ir.f, is_entry, names ? &listed : nullptr);
        if (made) return deliver(symbol, made);
        const std::string cause =
            made.error.allocation == ctisel::allocation_error::unsupported_frame
                ? "too large a frame (the limit is " + std::to_string(ctisel::max_frame_bytes) +
                      " bytes)"
                : "internal error (" + std::string(describe(made.error).view()) + ")";
        refuse(cause + " in function " + std::to_string(symbol), source_offset);
    }
};

std::string numbered_name(std::uint32_t symbol) {
    return std::string("f") += std::to_string(symbol);
}

} // namespace

compiled_module compile(byte_span bytes, const compile_options& options) {
    const stopwatch whole;
    wasm_module module = decode_module(bytes);
    module_compiler compiler(module, options);
    ctisel::code_module code(compiler.format, compiler.generator.alignment());
    compiler.deliver = [&](std::uint32_t symbol, const ctisel::compiled& made) {
        compiler.define(code, symbol, made);
    };
    compiler.compile_functions();
    compiler.complete(code);

    statistics counts = compiler.generator.counts;
    counts.code_bytes = code.code().size();
    counts.compile_ns = whole.elapsed_ns();
    const architecture isa = compiler.generator.target.isa;
    return {.module = std::move(module),
            .functions = std::move(code),
            .checks = compiler.ir.target().checks,
            .isa = isa,
            .is_safe = !options.omits_bounds_checks,
            .is_emulated = options.is_emulated || isa != cross::host_architecture,
            .counts = counts,
            .entries = std::move(compiler.entries)};
}

std::string compile_to_assembly(byte_span bytes, const compile_options& options) {
    const wasm_module module = decode_module(bytes);
    module_compiler compiler(module, options);
    std::vector<std::string> names;
    while (names.size() != compiler.symbol_count())
        names.push_back(numbered_name(static_cast<std::uint32_t>(names.size())));
    const std::vector<std::string_view> symbols(names.begin(), names.end());

    // Each function numbers its labels from 0, so their prefix has the function's number.
    std::string prefix;
    compiler.names = [&](std::uint32_t symbol) {
        ((prefix = ".L") += std::to_string(symbol)) += '_';
        return ctisel::assembly_names{prefix, symbols};
    };
    std::string text(compiler.generator.target.assembly_preamble);
    ctisel::code_module code(compiler.format);
    compiler.deliver = [&](std::uint32_t symbol, const ctisel::compiled& made) {
        compiler.define(code, symbol, made);
        text.append("\n")
            .append(symbol < symbols.size() ? symbols[symbol]
                                            : compiler.format.routine_name(symbol))
            .append(":\n")
            .append(made.assembly)
            .append(compiler.generator.list_estimates(made, prefix));
    };
    compiler.compile_functions();
    compiler.complete(code);
    return text;
}

std::vector<std::byte> compile_to_object(byte_span bytes, const compile_options& options) {
    const wasm_module module = decode_module(bytes);
    module_compiler compiler(module, options);
    std::vector<std::string> names(compiler.symbol_count());
    std::set<std::string, std::less<>> taken;
    const auto offer = [&](std::uint32_t symbol, std::string_view name) {
        const bool is_usable =
            !name.empty() && !name.starts_with("__") &&
            name.find_first_of(std::string_view("@\0", 2)) == std::string_view::npos;
        if (is_usable && names[symbol].empty() && taken.emplace(name).second) names[symbol] = name;
    };
    for (const auto& [name, exported] : module.exports)
        if (exported.kind == external_kind::function) offer(exported.index, name);
    for (const auto& [type, symbol] : compiler.entries)
        offer(symbol, "wasm_entry_" + std::to_string(type));

    ctisel::object_file object(compiler.format);
    for (std::uint32_t symbol = 0; symbol != names.size(); ++symbol) {
        const bool is_global = !names[symbol].empty();
        offer(symbol, numbered_name(symbol));
        object.declare(names[symbol], is_global ? ctisel::linkage::global : ctisel::linkage::local);
    }
    compiler.deliver = [&](std::uint32_t symbol, const ctisel::compiled& made) {
        object.define(symbol, made);
    };
    compiler.compile_functions();
    ctisel::object_bytes written = object.write();
    module_compiler::require(written.error);
    return std::move(written.bytes);
}

} // namespace wasmjit
