// The ways to call `compile`: with a builder or any IR, and with an arena, a growing one or none.
#pragma once

#include <concepts>
#include <cstddef>
#include <ctisel/compile/compile_options.hpp>
#include <ctisel/compile/compiled.hpp>
#include <ctisel/ir/function_type.hpp>
#include <ctisel/support/growing_arena.hpp>
#include <type_traits>

namespace ctisel::inline v1 {

/// The result of a `compile` that was given no memory. It keeps its own.
struct owned_code : compiled {
    growing_arena memory;
};

namespace detail {

/// A builder, or an IR that knows its own signature.
template <class Function>
concept typed_function = requires(Function& f) {
    { f.signature() } -> std::convertible_to<function_type>;
};

template <class Memory>
concept working_memory =
    std::is_same_v<std::remove_cvref_t<Memory>, arena> || std::is_same_v<Memory, growing_arena&>;

constexpr const auto& ir_of(auto& function) {
    if constexpr (requires { function.finish(); }) {
        return function.finish();
    } else {
        return function;
    }
}

template <class Function>
using ir_type = std::remove_cvref_t<decltype(ir_of(std::declval<Function&>()))>;

/// `run` is a `driver`'s.
template <class Ir>
compiled compile_in(auto run, const Ir& ir, function_type type, arena memory,
                    const compile_options& options) {
    if constexpr (requires { ir.failure().cause; }) {
        if (const build_failure& failure = ir.failure(); failure.cause != build_error::none)
            return {{.stage = compile_stage::building,
                     .node = failure.node,
                     .operation = failure.operation,
                     .mark = failure.mark,
                     .building = failure.cause}};
    }
    return run(ir, type, memory, options);
}

template <class Ir>
[[gnu::always_inline]] inline compiled compile_in(auto run, const Ir& ir, function_type type,
                                                  growing_arena& memory,
                                                  const compile_options& options) {
    const std::size_t least = options.processor != nullptr ? 128 << 10 : 32 << 10;
    for (std::size_t bytes = least + 640 * ir.size();;) {
        const arena room = memory.with(bytes);
        const compiled result = compile_in(run, ir, type, room, options);
        if (!result.error.needs_memory) return result;
        bytes = 2 * room.bytes_left();
    }
}

template <class Ir>
owned_code compile_alone(auto run, const Ir& ir, function_type type,
                         const compile_options& options) {
    owned_code made;
    static_cast<compiled&>(made) = compile_in(run, ir, type, made.memory, options);
    return made;
}

} // namespace detail
} // namespace ctisel::inline v1
