#include "compiler.hpp"

#include "stopwatch.hpp"
#include "translate/library.hpp"
#include "translate/stubs.hpp"
#include "translate/translator.hpp"

namespace wasmjit {
namespace {

/// Takes one function at a time through every stage, so that its IR stays in the cache.
class module_compiler {
public:
    module_compiler(compiled_module& result, code_generator& generator, const target_traits& traits)
        : result_(result), module_(result.module), generator_(generator),
          ir_(traits, context_layout(module_)) {}

    void compile_imports() {
        std::uint32_t function = 0;
        for (const import_entry& each : module_.imports) {
            if (each.kind != external_kind::function) continue;
            const signature& type = module_.signature_of(function);
            build_import_thunk(ir_, function++, type);
            generate({next_symbol(), type.parameters}, each.offset);
        }
    }

    void compile_bodies() {
        body_decoder decoder(module_);
        translator builder(module_, ir_);
        std::uint32_t function = module_.imported_functions;
        for (const reader& source : module_.bodies) {
            const signature& type = module_.signature_of(function);
            const function_body& body = decoder.decode(function++);
            result_.counts.operators += body.instructions.size();
            generate({next_symbol(), type.parameters, builder.translate(body, type)},
                     source.offset());
        }
    }

    void compile_entries() {
        for (const auto& [name, exported] : module_.exports)
            if (exported.kind == external_kind::function) compile_entry(exported.index);
        if (module_.start) compile_entry(*module_.start);
    }

    void compile_library() {
        // The list grows if one routine calls another.
        for (std::size_t done = 0; done < generator_.routines().size(); ++done) {
            const std::string_view name = generator_.routines()[done];
            const std::vector<type_id> parameters = build_library_routine(ir_, name);
            generate({.symbol = next_symbol(), .parameters = parameters, .routine = name}, 0);
        }
    }

    /// The pages are filled while they are writable, and only then made executable.
    void install() {
        const byte_span code = generator_.link(result_.offsets);
        mapping& pages = result_.pages = generator_.release_pages();
        pages.resize(code.size());
        pages.allow(0, pages.size(), page_access::read_execute);
        char* const start = reinterpret_cast<char*>(pages.data());
        __builtin___clear_cache(start, start + code.size());
        result_.counts.code_bytes = code.size();
    }

private:
    std::uint32_t next_symbol() const { return static_cast<std::uint32_t>(result_.offsets.size()); }

    void compile_entry(std::uint32_t function) {
        if (!result_.entries.try_emplace(module_.functions[function], next_symbol()).second) return;
        build_entry(ir_, module_.signature_of(function));
        const std::array pointers{ir_.target().pointer, ir_.target().pointer};
        generate({.symbol = next_symbol(), .parameters = pointers, .is_entry = true}, 0);
    }

    void generate(const function_shape& shape, std::size_t source_offset) {
        result_.counts.nodes += ir_.graph().size();
        try {
            result_.offsets.push_back(generator_.add_function(ir_.graph(), shape));
        } catch (const generation_error& error) {
            refuse(std::string(error.what()) + " in function " + std::to_string(shape.symbol),
                   source_offset);
        }
    }

    compiled_module& result_;
    const wasm_module& module_;
    code_generator& generator_;
    ir_builder ir_;
};

} // namespace

const target_description& find_target(std::string_view name) {
    std::string known;
    for (const target_description* each : {WASMJIT_TARGETS}) {
        if (name.empty() ? each->isa == host_architecture : name == target_name(each->isa))
            return *each;
        known.append(known.empty() ? "" : ", ").append(target_name(each->isa));
    }
    const std::string wanted = name.empty() ? "this host" : '"' + std::string(name) + '"';
    throw std::invalid_argument("no target for " + wanted + "; there is " + known);
}

void check_processor(const compile_options& options) {
    statistics unused;
    if (!options.cpu.empty() || !options.features.empty())
        find_target(options.target)
            .make_generator({options.goal, unused, nullptr, options.cpu, options.features});
}

compiled_module compile(byte_span bytes, const compile_options& options) {
    const stopwatch whole;
    const target_description& target = find_target(options.target);
    compiled_module result;
    result.module = decode_module(bytes);
    result.isa = target.isa;
    result.is_safe = !options.omits_bounds_checks;
    result.is_emulated = options.is_emulated || target.isa != host_architecture;

    const auto generator = target.make_generator({options.goal, result.counts, options.assembly,
                                                  options.cpu, options.features, options.effort});
    target_traits traits = generator->traits();
    if (options.explicit_bounds_checks) traits.checks = bounds_checks::explicit_checks;
    if (options.omits_bounds_checks) traits.checks = bounds_checks::guard_pages;
    result.checks = traits.checks;

    module_compiler compiler(result, *generator, traits);
    compiler.compile_imports();
    compiler.compile_bodies();
    compiler.compile_entries();
    compiler.compile_library();
    compiler.install();
    result.counts.compile_ns = whole.elapsed_ns();
    return result;
}

} // namespace wasmjit
