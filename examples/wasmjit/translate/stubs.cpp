#include "translate/stubs.hpp"

namespace wasmjit {

void build_entry(ir_builder& ir, const signature& type) {
    const type_id pointer = ir.target().pointer;
    ir.begin_function(std::array{pointer, pointer}, {});
    const value base = ir.f.parameter(0);
    const auto exchanged = [&](std::size_t i) {
        return ir.displace(base, ir.layout().exchange(i));
    };

    std::vector<value> passed{base};
    for (std::size_t i = 0; i < type.parameters.size(); ++i)
        passed.push_back(ir.load(type.parameters[i], exchanged(i)));
    std::vector<type_id> parameters{pointer};
    parameters.insert(parameters.end(), type.parameters.begin(), type.parameters.end());
    const value result = ir.call(ir.f.parameter(1), passed, parameters, type.results);
    if (!type.results.empty()) ir.store(exchanged(0), result);
    ir.return_values({});
    ir.end_function();
}

void build_import_thunk(ir_builder& ir, std::uint32_t function, const signature& type) {
    ir.begin_function(type.parameters, type.results);
    for (std::size_t i = 0; i < type.parameters.size(); ++i)
        ir.store_context(ir.layout().exchange(i), ir.f.parameter(i));
    ir.call_host(field::call_import, std::array{ir.f.constant(type_id::i32, function)}, {});
    // Any further results are already where the caller looks for them.
    if (type.results.empty())
        ir.return_values({});
    else
        ir.return_values(std::array{ir.load_context(type.results[0], ir.layout().exchange(0))});
    ir.end_function();
}

} // namespace wasmjit
