#include "translate/locals.hpp"

namespace wasmjit {

void local_state::begin_function(type_span types, std::size_t parameters, bool in_frame) {
    constexpr auto slot_bytes = static_cast<std::uint32_t>(context_layout::slot_bytes);
    in_frame_ = in_frame;
    if (in_frame)
        slot_ = ir_.f.slot(slot_bytes * static_cast<std::uint32_t>(types.size()), slot_bytes);
    if (locals_.size() < types.size()) locals_.resize(types.size());
    value first{};
    for (std::size_t i = 0; i < types.size(); ++i) {
        if (i < parameters)
            first = ir_.f.parameter(i);
        else if (i == parameters || types[i] != types[i - 1])
            first = ir_.f.constant(types[i], 0);
        if (in_frame) {
            store(locals_[i] = {.type = types[i]}, first);
        } else {
            locals_[i] = {ir_.f.variable(first), types[i], first, ir_.stretch()};
        }
    }
}

value local_state::load(const local& from) { return ir_.load(from.type, address_of(from)); }

void local_state::store(const local& to, value assigned) { ir_.store(address_of(to), assigned); }

value local_state::address_of(const local& it) {
    return ir_.displace(slot_, context_layout::slot_bytes * (&it - locals_.data()));
}

} // namespace wasmjit
