// A `jit_runtime` that compiles its functions itself.
#pragma once

#include <cstdint>
#include <ctisel/compile/arguments.hpp>
#include <ctisel/compile/built_compiler.hpp>
#include <ctisel/jit/jit_runtime.hpp>
#include <ctisel/jit/signature_of.hpp>
#include <string_view>
#include <type_traits>

namespace ctisel::inline v1 {

namespace detail {

/// A builder or any other IR, whose type one of the two gives.
template <class Function, class Signature>
concept compilable_as =
    !std::is_base_of_v<compiled, std::remove_cvref_t<Function>> &&
    (scalar_signature<Signature> || (std::is_void_v<Signature> && typed_function<Function>));

/// `Compiler` can be called as `compile` can, with an IR, its type, memory and options.
template <class Compiler>
class compiling_jit : public jit_runtime {
public:
    /// For every function from here on. Its features start as those of the processor.
    compile_options options;

    using jit_runtime::add, jit_runtime::define;

    /// A builder's signature must agree with the C++ type, and another IR is taken to have that
    /// type. With no type, a builder's function is added unchecked.
    template <class Signature = void, compilable_as<Signature> Function>
    jit_result<Signature> add(Function&& f, std::string_view name = {}) {
        return typed<Signature>(with_new_symbol([&](std::uint32_t symbol) {
            return compile_and_define(symbol, f, type_of<Signature>(f), name);
        }));
    }

    /// The same for a symbol from `declare`, which stays undefined after a failure.
    template <class Signature = void, compilable_as<Signature> Function>
    jit_result<Signature> define(std::uint32_t symbol, Function&& f, std::string_view name = {}) {
        return typed<Signature>(compile_and_define(symbol, f, type_of<Signature>(f), name));
    }

protected:
    compiling_jit(Compiler compiler, const object_format& format, const jit_options& settings)
        : jit_runtime(format, settings), options{.features = host_features(format)},
          compiler_(compiler) {}

private:
    template <class Signature>
    static function_type type_of([[maybe_unused]] const auto& f) {
        if constexpr (std::is_void_v<Signature>) {
            return f.signature();
        } else {
            return signature_of<Signature>::type;
        }
    }

    template <class Function>
    untyped_result compile_and_define(std::uint32_t symbol, Function& f, const function_type& type,
                                      std::string_view name) {
        if constexpr (typed_function<Function>) {
            const function_type own = f.signature();
            if (!are_equal(own.parameters, type.parameters) ||
                !are_equal(own.results, type.results))
                return failure(link_error::wrong_signature, symbol);
        }
        // Data that is out of reach needs other code. A program that has some will use it again.
        for (;; options.features |= format_.far_data) {
            const untyped_result made =
                define_function(symbol, compiler_(ir_of(f), type, memory_, options), name);
            if (made.error.linking != link_error::out_of_reach ||
                options.features.includes(format_.far_data))
                return made;
        }
    }

    [[no_unique_address]] Compiler compiler_;
    growing_arena memory_;
};

template <class Ir>
struct through_built_compiler {
    built_compiler<Ir> target;

    compiled operator()(const Ir& ir, function_type type, growing_arena& memory,
                        const compile_options& options) const {
        return compile(target, ir, type, memory, options);
    }
};

inline constexpr object_format no_object_format{};

} // namespace detail

/// A `jit` for a target that another unit has built.
template <class Ir = function_ir>
class built_jit : public detail::compiling_jit<detail::through_built_compiler<Ir>> {
public:
    explicit built_jit(const built_compiler<Ir>& target, const jit_options& settings = {})
        : built_jit::compiling_jit(
              {target}, target.format != nullptr ? *target.format : detail::no_object_format,
              settings) {}
};

} // namespace ctisel::inline v1
