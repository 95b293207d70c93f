// Reads and runs what the function builder made.
#pragma once

#include <ctisel/function.hpp>
#include <ctisel/semantics.hpp>
#include <string>

namespace harness {

using namespace ctisel::dsl;

/// The interpreter asks a target only for its types.
struct anything : register_class<holds<i1, i8, i16, i32, i64, f32, f64>, registers<"r0">> {};
struct every_type : target<anything> {};

inline ctisel::run_result run(const ctisel::function_ir& ir, std::vector<std::uint64_t> arguments) {
    ctisel::environment world{.junk = 0}; // So a NaN has no payload.
    for (std::size_t i = 0; i != arguments.size(); ++i)
        world.arguments.push_back({ir.signature().parameters[i], arguments[i]});
    return ctisel::interpret_ir<every_type>(ir, world);
}

inline std::string text_of(const auto& ir) {
    std::string text;
    ctisel::print_ir(ir, [&](std::string_view piece) { text += piece; });
    return text;
}

constexpr std::size_t count_of(const auto& ir, ctisel::operation_id operation) {
    std::size_t count = 0;
    for (std::size_t i = 0; i != ir.size(); ++i)
        count += ir.operation(ir.node_with_index(i)) == operation ? 1U : 0U;
    return count;
}

} // namespace harness
