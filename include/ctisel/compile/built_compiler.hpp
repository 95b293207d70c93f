// `compile` for one target, as a small value.
#pragma once

#include <concepts>
#include <ctisel/compile/arguments.hpp>
#include <ctisel/emit/object_format.hpp>
#include <ctisel/ir/builder/function_ir.hpp>
#include <ctisel/model/convention_tables.hpp>

namespace ctisel::inline v1 {

/// One unit initialises it with `built_from<Target, Parts...>`, and the others need neither the
/// target nor the passes. Every target has the same type, so a program can choose at run time.
template <class Ir = function_ir>
struct built_compiler {
    compiled (*run)(const Ir&, function_type, arena, const compile_options&) = nullptr;
    const machine_tables* tables = nullptr;
    const convention_tables* convention = nullptr;
    type_id pointer = type_id::none;
    const object_format* format = nullptr; ///< Null if the target has no facts for linking.
};

// The overloads of `compile`, with the value in place of the template arguments.

template <class Ir, detail::working_memory Memory>
compiled compile(const built_compiler<Ir>& target, const Ir& ir, function_type type,
                 Memory&& memory, const compile_options& options = {}) {
    return detail::compile_in(target.run, ir, type, memory, options);
}

template <class Ir, detail::typed_function Function, detail::working_memory Memory>
compiled compile(const built_compiler<Ir>& target, Function&& f, Memory&& memory,
                 const compile_options& options = {}) {
    return compile(target, detail::ir_of(f), f.signature(), memory, options);
}

template <class Ir>
owned_code compile(const built_compiler<Ir>& target, const Ir& ir, function_type type,
                   const compile_options& options = {}) {
    return detail::compile_alone(target.run, ir, type, options);
}

template <class Ir, detail::typed_function Function>
owned_code compile(const built_compiler<Ir>& target, Function&& f,
                   const compile_options& options = {}) {
    return compile(target, detail::ir_of(f), f.signature(), options);
}

} // namespace ctisel::inline v1
