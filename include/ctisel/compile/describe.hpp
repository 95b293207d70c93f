// A `compile_error` in words. They reach only a program that asks for them.
#pragma once

#include <cstdint>
#include <ctisel/compile/compile_error.hpp>
#include <ctisel/ir/names.hpp>
#include <ctisel/support/text_buffer.hpp>
#include <string_view>

namespace ctisel::inline v1 {

/// Text that needs no heap.
struct compile_report : detail::text_buffer<240> {};

constexpr std::string_view describe(compile_stage stage) {
    switch (stage) {
    case compile_stage::none: return "none";
    case compile_stage::building: return "building";
    case compile_stage::selection: return "selection";
    case compile_stage::scheduling: return "scheduling";
    case compile_stage::allocation: return "allocation";
    case compile_stage::encoding: return "encoding";
    case compile_stage::printing: return "printing";
    case compile_stage::linking: return "linking";
    }
    return "unknown stage";
}

/// Without the stage and the node.
constexpr std::string_view describe_cause(const compile_error& error) {
    if (error.needs_memory) return "the arena is too small";
    switch (error.stage) {
    case compile_stage::none: return "no error";
    case compile_stage::building: return describe(error.building);
    case compile_stage::selection: return describe(error.selection);
    case compile_stage::scheduling: return describe(error.scheduling);
    case compile_stage::allocation: return describe(error.allocation);
    case compile_stage::encoding: return describe(error.encoding);
    case compile_stage::printing:
        return "a symbol's name or the labels' prefix is not a plain name";
    case compile_stage::linking: return describe(error.linking);
    }
    return "unknown error";
}

/// As in `selection: node 7 (sdiv:i64), marked 12: no rule covers the node`.
template <class = void> // As a template, it lowers the operations' names only where it is used.
constexpr compile_report describe(const compile_error& error) {
    compile_report text;
    if (error.stage != compile_stage::none) text << describe(error.stage) << ": ";
    if (error.symbol != no_symbol) text << "symbol " << std::int64_t{error.symbol} << ": ";
    const bool has_node = error.node != no_node;
    const bool has_operation = error.operation != operation_id::unknown;
    if (has_node) text << "node " << static_cast<std::int64_t>(error.node);
    if (has_operation) {
        text << (has_node ? " (" : "") << detail::name_of(error.operation).view();
        if (error.type != type_id::none) text << ":" << detail::name_of(error.type).view();
        text << (has_node ? ")" : "");
    }
    if (error.mark != 0) text << ", marked " << std::int64_t{error.mark};
    text << (has_node || has_operation ? ": " : "") << describe_cause(error);
    if (error.allocation == allocation_error::missing_recipe)
        text << ", " << describe(error.missing.kind);
    return text;
}

} // namespace ctisel::inline v1
