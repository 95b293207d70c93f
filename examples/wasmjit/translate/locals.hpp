// A function's locals: the builder's variables, or else a slot in the frame.
#pragma once

#include "translate/ir_builder.hpp"

namespace wasmjit {

class local_state {
public:
    explicit local_state(ir_builder& ir) : ir_(ir) {}

    void begin_function(type_span types, std::size_t parameters, bool in_frame);

    value get(std::uint32_t local) {
        return in_frame_ ? ir_.load(types_[local], address_of(local))
                         : ir_.f.get(variables_[local]);
    }
    void set(std::uint32_t local, value assigned) {
        if (in_frame_)
            ir_.store(address_of(local), assigned);
        else
            ir_.f.set(variables_[local], assigned);
    }

private:
    value address_of(std::uint32_t local) {
        return ir_.displace(slot_, context_layout::slot_bytes * local);
    }

    ir_builder& ir_;
    type_span types_;
    bool in_frame_ = false;
    value slot_{};
    std::vector<ctisel::ir_variable> variables_;
};

} // namespace wasmjit
