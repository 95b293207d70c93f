// A function's locals: the builder's variables, or else a slot in the frame.
#pragma once

#include "translate/ir_builder.hpp"

namespace wasmjit {

class local_state {
public:
    explicit local_state(ir_builder& ir) : ir_(ir) {}

    void begin_function(type_span types, std::size_t parameters, bool in_frame);

    value get(std::uint32_t local) {
        if (in_frame_) return ir_.load(types_[local], address_of(local));
        if (!ir_.target().favours_size) return ir_.f.get(variables_[local]);
        known_local& known = recent_[local % recent_.size()];
        if (known.local != local || !ir_.is_available(known.stretch))
            known = {local, ir_.f.get(variables_[local]), ir_.stretch()};
        return known.held;
    }
    void set(std::uint32_t local, value assigned) {
        if (in_frame_) return ir_.store(address_of(local), assigned);
        ir_.f.set(variables_[local], assigned);
        if (ir_.target().favours_size)
            recent_[local % recent_.size()] = {local, assigned, ir_.stretch()};
    }

private:
    /// After a label the builder gives a new node for a variable, which hides that it is unchanged.
    struct known_local {
        std::uint32_t local = 0;
        value held{};
        std::uint32_t stretch = UINT32_MAX;
    };

    value address_of(std::uint32_t local) {
        return ir_.displace(slot_, context_layout::slot_bytes * local);
    }

    ir_builder& ir_;
    type_span types_;
    bool in_frame_ = false;
    value slot_{};
    std::vector<ctisel::ir_variable> variables_;
    std::array<known_local, 32> recent_{};
};

} // namespace wasmjit
