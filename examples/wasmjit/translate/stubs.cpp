#include "translate/stubs.hpp"

namespace wasmjit {
namespace {

std::vector<value> arguments_of(ir_builder& ir, type_span types) {
    std::vector<value> arguments;
    for (const type_id type : types)
        arguments.push_back(ir.graph().leaf(operation_id::argument, type, std::ssize(arguments)));
    return arguments;
}

} // namespace

void build_entry(ir_builder& ir, const signature& type) {
    const type_id pointer = ir.target().pointer;
    ir.begin_function();
    const std::vector<value> own = arguments_of(ir, std::array{pointer, pointer});
    const auto exchanged = [&](std::size_t i) {
        return ir.displace(own[0], ir.layout().exchange(i));
    };

    std::vector<value> passed{own[0]};
    for (std::size_t i = 0; i < type.parameters.size(); ++i)
        passed.push_back(ir.load(type.parameters[i], exchanged(i)));
    const value result = ir.call(own[1], passed, type.results);
    if (!type.results.empty()) ir.store(exchanged(0), result);
    ir.return_values({});
    ir.end_function();
}

void build_import_thunk(ir_builder& ir, std::uint32_t function, const signature& type) {
    ir.begin_function();
    const std::vector<value> arguments = arguments_of(ir, type.parameters);
    for (std::size_t i = 0; i < arguments.size(); ++i)
        ir.store_context(ir.layout().exchange(i), arguments[i]);
    ir.call_host(field::call_import, std::array{ir.constant(type_id::i32, function)}, {});
    // Any further results are already where the caller looks for them.
    if (type.results.empty())
        ir.return_values({});
    else
        ir.return_values(std::array{ir.load_context(type.results[0], ir.layout().exchange(0))});
    ir.end_function();
}

} // namespace wasmjit
