#include "translate/stubs.hpp"

namespace wasmjit {
namespace {

std::vector<value> arguments_of(ir_builder& ir, type_span types) {
    std::vector<value> arguments;
    for (const type_id type : types)
        arguments.push_back(ir.graph().leaf(operation_id::argument, type, std::ssize(arguments)));
    return arguments;
}

std::vector<value> load_exchanged(ir_builder& ir, type_span types) {
    std::vector<value> loaded;
    for (const type_id type : types)
        loaded.push_back(ir.load_context(type, ir.layout().exchange(loaded.size())));
    return loaded;
}

} // namespace

void build_entry(ir_builder& ir, const signature& type) {
    const type_id pointer = ir.target().pointer;
    ir.begin_function();
    const std::vector<value> own = arguments_of(ir, std::array{pointer, pointer});

    // The host expects the base register to be preserved.
    const auto saved = [&] { return ir.graph().leaf(operation_id::frame_slot, pointer, 0); };
    ir.store(saved(), ir.base());
    ir.make(ir.target().set_base, type_id::none, own[0]);

    const value result = ir.call(own[1], load_exchanged(ir, type.parameters), type.results);
    if (!type.results.empty()) ir.store_context(ir.layout().exchange(0), result);

    ir.make(ir.target().set_base, type_id::none, ir.load(pointer, saved()));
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
    ir.return_values(
        load_exchanged(ir, type_span(type.results).first(type.results.empty() ? 0 : 1)));
    ir.end_function();
}

} // namespace wasmjit
