#include "translate/operand_stack.hpp"

#include "decode/limits.hpp"

namespace wasmjit {

void operand_stack::grow() {
    if (height_ == limits::operand_stack)
        refuse_excess("operands on the stack", limits::operand_stack, offset);
    room_ = std::min<std::size_t>(2 * height_ + 64, limits::operand_stack);
    entries_.resize(room_);
}

stack_entry operand_stack::pop_loosely(type_id expected) {
    const auto refuse_mismatch = [&](std::string_view found) {
        refuse("type mismatch: expected " + std::string(name_of(expected)) + ", found " +
                   std::string(found),
               offset);
    };
    if (height_ == scope.floor) {
        if (!scope.is_bottomless) refuse_mismatch("nothing");
        return {{}, expected};
    }
    const stack_entry top = entries_[--height_];
    if (top.type != type_id::none && expected != type_id::none) refuse_mismatch(name_of(top.type));
    return top;
}

} // namespace wasmjit
