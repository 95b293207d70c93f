// A function's locals: the builder's variables, or else a slot in the frame.
#pragma once

#include "translate/ir_builder.hpp"

namespace wasmjit {

/// After a label the builder gives a new node for a variable, which takes time and hides that the
/// variable is unchanged. So the latest value is kept for as long as every path has it.
struct local {
    ctisel::ir_variable variable{};
    type_id type{};
    value held{};
    std::uint32_t held_since = ir_builder::no_stretch;
};

class local_state {
public:
    explicit local_state(ir_builder& ir) : ir_(ir) {}

    [[gnu::flatten]] void begin_function(type_span types, std::size_t parameters, bool in_frame);

    local& operator[](std::uint32_t index) { return locals_[index]; }
    value get(local& from) {
        if (ir_.dominates(from.held_since)) return from.held;
        return in_frame_ ? load(from) : hold(from, ir_.f.get(from.variable));
    }
    [[gnu::always_inline]] void set(local& to, value assigned) {
        if (in_frame_) [[unlikely]]
            return store(to, assigned);
        ir_.f.set(to.variable, assigned);
        hold(to, assigned);
    }

private:
    value hold(local& it, value latest) const {
        it.held_since = ir_.stretch();
        return it.held = latest;
    }
    [[gnu::noinline]] value load(const local& from);
    [[gnu::noinline]] void store(const local& to, value assigned);
    value address_of(const local& it);

    ir_builder& ir_;
    bool in_frame_ = false;
    value slot_{};
    std::vector<local> locals_;
};

} // namespace wasmjit
