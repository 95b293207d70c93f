#include "translate/operand_stack.hpp"

#include "decode/limits.hpp"

namespace wasmjit {

void operand_stack::grow() {
    if (height_ == limits::operand_stack)
        refuse_excess("operands on the stack", limits::operand_stack, offset_);
    room_ = std::min<std::size_t>(2 * height_ + 64, limits::operand_stack);
    slots_.resize(room_);
    conditions_.resize(room_);
}

stack_entry operand_stack::pop_nothing(type_id expected) const {
    if (!scope.is_bottomless) refuse_mismatch(expected, "nothing");
    return {{}, expected};
}

void operand_stack::refuse_mismatch(type_id expected, std::string_view found) const {
    refuse("type mismatch: expected " + std::string(name_of(expected)) + ", found " +
               std::string(found),
           offset_);
}

} // namespace wasmjit
