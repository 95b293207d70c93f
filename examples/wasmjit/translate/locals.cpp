#include "translate/locals.hpp"

namespace wasmjit {

void local_state::begin_function(type_span types, std::size_t parameters, bool in_frame) {
    constexpr auto slot_bytes = static_cast<std::uint32_t>(context_layout::slot_bytes);
    types_ = types;
    in_frame_ = in_frame;
    if (ir_.target().favours_size) recent_ = {};
    if (in_frame)
        slot_ = ir_.f.slot(slot_bytes * static_cast<std::uint32_t>(types.size()), slot_bytes);
    variables_.resize(types.size());
    value first{};
    for (std::uint32_t i = 0; i < types.size(); ++i) {
        if (i < parameters)
            first = ir_.f.parameter(i);
        else if (i == parameters || types[i] != types[i - 1])
            first = ir_.f.constant(types[i], 0);
        if (!in_frame) variables_[i] = ir_.f.variable(types[i]);
        set(i, first);
    }
}

} // namespace wasmjit
