#include "selection/forest.hpp"
#include "translate/translator.hpp"

#include <fstream>
#include <iterator>
#include <stdexcept>

namespace bench {

forest translate_module(const std::filesystem::path& path) {
    constexpr ctisel::register_unit r15 = 15;
    std::ifstream file(path, std::ios::binary);
    if (!file) throw std::runtime_error("cannot read " + path.string());
    const std::vector<std::uint8_t> bytes(std::istreambuf_iterator<char>(file), {});
    const wasmjit::wasm_module module = wasmjit::decode_module(bytes);
    wasmjit::ir_builder ir({type_id::i64, wasmjit::bounds_checks::guard_pages, r15},
                           wasmjit::context_layout(module));
    wasmjit::translator translator(module, ir);

    forest functions;
    for (std::uint32_t function = module.imported_functions; function < module.functions.size();
         ++function) {
        translator.translate(function);
        functions.emplace_back(ir.f.finish());
    }
    return functions;
}

} // namespace bench
