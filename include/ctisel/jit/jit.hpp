// A JIT for a target that is given as a type.
#pragma once

#include <ctisel/compile/compile.hpp>
#include <ctisel/emit/object_format_of.hpp>
#include <ctisel/jit/compiling_jit.hpp>
#include <type_traits>

namespace ctisel::inline v1 {

namespace detail {

template <class Target, class... Parts>
struct through_target {
    static constexpr const object_format& format = object_format_of<Target>;
    static constexpr bool may_refer = !format.relocation_kinds.empty();

    static feature_set features() {
        if constexpr (format.optional_features.empty()) {
            return {};
        } else {
            return host_features(format);
        }
    }

    compiled operator()(const auto& ir, function_type type, growing_arena& memory,
                        const compile_options& options) const {
        return compile<Target, Parts...>(ir, type, memory, options);
    }
};

/// Stands in for a target that has been found wrong, so that one error is all.
struct through_wrong_target {
    static constexpr const object_format& format = no_object_format;
    static constexpr bool may_refer = false;

    static feature_set features() { return {}; }
    compiled operator()(const auto&... /*ignored*/) const { return {}; }
};

template <class Target>
constexpr auto first_jit_verdict() {
    if constexpr (std::is_same_v<compile_verdict<Target, function_ir>, mistake<tag::none>>) {
        return verdict_on<linking_finding<Target>>{};
    } else {
        return compile_verdict<Target, function_ir>{};
    }
}

/// The class itself asks for this, since each template on the way to a mistake lengthens the error.
template <class Target, class... Parts>
using jit_compiler =
    std::conditional_t<static_cast<bool>(decltype(first_jit_verdict<Target>())::diagnose()),
                       through_wrong_target, through_target<Target, Parts...>>;

} // namespace detail

/// The target is the host's, or extends or restricts that. The parts are those of `compile`.
template <class Target, detail::target_part... Parts>
class jit : public detail::compiling_jit<detail::jit_compiler<Target, Parts...>> {
    using compiler = detail::jit_compiler<Target, Parts...>;

public:
    jit() : jit(jit_options{}) {}
    explicit jit(const jit_options& settings)
        : jit::compiling_jit({}, compiler::format, compiler::features(), settings) {}
};

} // namespace ctisel::inline v1
