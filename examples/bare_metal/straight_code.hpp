// An instruction list that is just large enough for one expression.
#pragma once

#include <ctisel/code.hpp>

namespace bare_metal {

/// It has no `blocks()`, so the allocator leaves out all that it has for control flow.
template <std::size_t Capacity>
class straight_code {
public:
    void emit(ctisel::opcode code, std::span<const ctisel::operand> operands) {
        if (size_ == Capacity) overflowed_ = true;
        if (overflowed_) return;
        codes_[size_++] = code;
        starts_[size_] = starts_[size_ - 1];
        for (const ctisel::operand& each : operands) extend(each);
    }
    [[gnu::noinline]] void extend(const ctisel::operand& extra) {
        if (starts_[size_] == std::size(operands_)) overflowed_ = true;
        if (!overflowed_) operands_[starts_[size_]++] = extra;
    }
    void begin_block(std::uint32_t /*label*/) {}
    bool overflowed() const { return overflowed_; }

    std::size_t size() const { return size_; }
    ctisel::instruction_view operator[](std::size_t position) const {
        return {codes_[position],
                {operands_ + starts_[position], operands_ + starts_[position + 1]}};
    }

private:
    static constexpr std::size_t most_operands = 3 * Capacity;
    static_assert(most_operands <= UINT8_MAX);

    std::size_t size_ = 0;
    bool overflowed_ = false;
    std::uint8_t starts_[Capacity + 1]{};
    ctisel::opcode codes_[Capacity]{};
    ctisel::operand operands_[most_operands];
};

} // namespace bare_metal
