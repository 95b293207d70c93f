// Gives wasmjit's decoder, validator and translator any bytes at all.
#include "translate/translator.hpp"

namespace {

void translate_all(wasmjit::byte_span bytes, const wasmjit::target_traits& target) {
    const wasmjit::wasm_module module = wasmjit::decode_module(bytes);
    wasmjit::ir_builder ir(target, wasmjit::context_layout(module));
    wasmjit::translator builder(module, ir);
    for (std::uint32_t function = module.imported_functions; function < module.functions.size();
         ++function) {
        builder.translate(function);
        if (!ir.f.finish()) __builtin_trap(); // A valid body must give valid IR.
    }
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    try {
        translate_all({data, size}, {ctisel::type_id::i64, wasmjit::bounds_checks::guard_pages});
        translate_all({data, size},
                      {ctisel::type_id::i32, wasmjit::bounds_checks::explicit_checks});
    } catch (const wasmjit::module_error&) {
        return 0; // Refusing is the right answer to a bad module.
    }
    return 0;
}
