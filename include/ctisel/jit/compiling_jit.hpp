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

/// `Compiler` can be called as `compile` can, with an IR, its type, memory and options. It says
/// whether its target `may_refer` to symbols.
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
        const std::uint32_t symbol = declare();
        jit_result<Signature> made = define<Signature>(symbol, f, name);
        if (!made) take_back(symbol, made.error);
        return made;
    }

    /// The same for a symbol from `declare`, which stays undefined after a failure.
    template <class Signature = void, compilable_as<Signature> Function>
    jit_result<Signature> define(std::uint32_t symbol, Function&& f, std::string_view name = {}) {
        jit_result<Signature> made;
        hand_over(made, symbol,
                  compile_and_define(symbol, f, type_of<Signature>(f), name, made.error));
        return made;
    }

protected:
    compiling_jit(Compiler compiler, const object_format& format, feature_set features,
                  const jit_options& settings)
        : jit_runtime(format, settings), options{.features = features}, compiler_(compiler) {}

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
    std::byte* compile_and_define(std::uint32_t symbol, Function& f, const function_type& type,
                                  std::string_view name, compile_error& error) {
        if constexpr (typed_function<Function>) {
            const function_type own = f.signature();
            if (!are_equal(own.parameters, type.parameters) ||
                !are_equal(own.results, type.results)) {
                error = link_failure(link_error::wrong_signature, symbol);
                return nullptr;
            }
        }
        // Data that is out of reach needs other code. A program that has some will use it again.
        for (;; options.features |= format_.far_data) {
            std::byte* const address = define_function<Compiler::may_refer>(
                symbol, compiler_(ir_of(f), type, memory_, options), name, error);
            if (!Compiler::may_refer || error.linking != link_error::out_of_reach ||
                options.features.includes(format_.far_data))
                return address;
        }
    }

    [[no_unique_address]] Compiler compiler_;
    growing_arena memory_;
};

template <class Ir>
struct through_built_compiler {
    static constexpr bool may_refer = true;
    built_compiler<Ir> target;

    compiled operator()(const Ir& ir, function_type type, growing_arena& memory,
                        const compile_options& options) const {
        return compile(target, ir, type, memory, options);
    }
};

inline constexpr object_format no_object_format{};

template <class Ir>
const object_format& format_of(const built_compiler<Ir>& target) {
    return target.format != nullptr ? *target.format : no_object_format;
}

} // namespace detail

/// A `jit` for a target that another unit has built.
template <class Ir = function_ir>
class built_jit : public detail::compiling_jit<detail::through_built_compiler<Ir>> {
public:
    explicit built_jit(const built_compiler<Ir>& target, const jit_options& settings = {})
        : built_jit::compiling_jit({target}, detail::format_of(target),
                                   host_features(detail::format_of(target)), settings) {}
};

} // namespace ctisel::inline v1
