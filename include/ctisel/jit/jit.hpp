// A JIT for a target that is given as a type.
#pragma once

#include <ctisel/compile/compile.hpp>
#include <ctisel/emit/object_format_of.hpp>
#include <ctisel/jit/compiling_jit.hpp>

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

} // namespace detail

/// The target is the host's, or extends or restricts that. The parts are those of `compile`.
template <class Target, detail::target_part... Parts>
class jit : public detail::compiling_jit<detail::through_target<Target, Parts...>> {
public:
    jit() : jit(jit_options{}) {}
    explicit jit(const jit_options& settings)
        : jit::compiling_jit({}, object_format_of<Target>,
                             detail::through_target<Target, Parts...>::features(), settings) {}
};

} // namespace ctisel::inline v1
