#include "translate/operand_stack.hpp"

#include "decode/limits.hpp"

namespace wasmjit {

void operand_stack::grow() {
    const std::size_t height = slots_.size();
    const std::size_t floor = position_of(floor_);
    if (height == limits::operand_stack)
        refuse_excess("operands on the stack", limits::operand_stack, source_.offset());
    slots_.resize(std::min<std::size_t>(2 * height + 64, limits::operand_stack));
    conditions_.resize(slots_.size());
    floor_ = slots_.data() + floor;
    top_ = slots_.data() + height;
    end_ = slots_.data() + slots_.size();
}

stack_entry operand_stack::pop_nothing(type_id expected) const {
    if (!is_bottomless_) refuse_mismatch(expected, "nothing");
    return {{}, expected};
}

void operand_stack::refuse_mismatch(type_id expected, std::string_view found) const {
    refuse("type mismatch: expected " + std::string(name_of(expected)) + ", found " +
               std::string(found),
           source_.offset());
}

} // namespace wasmjit
