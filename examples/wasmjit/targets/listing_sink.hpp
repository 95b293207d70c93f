// Encodes allocated code as it arrives, and also keeps it if a listing is wanted.
#pragma once

#include <ctisel/backend.hpp>

namespace wasmjit {

template <class Target, class Encoder, class List>
class listing_sink {
public:
    ctisel::encoding_sink<Target, Encoder> encoder;

    /// `listed` may be null.
    listing_sink(std::span<std::byte> bytes, std::span<ctisel::relocation> relocations,
                 ctisel::arena memory, List* listed)
        : encoder(bytes, relocations, memory), listed_(listed) {
        if (listed != nullptr) listed->clear();
    }

    void emit(ctisel::opcode code, std::span<const ctisel::operand> operands) {
        if (listed_ != nullptr) list(code, operands);
        encoder.emit(code, operands);
    }
    void extend(const ctisel::operand& extra) {
        if (listed_ != nullptr) listed_->extend(extra);
        encoder.extend(extra);
    }
    void begin_block(std::uint32_t label) {
        if (listed_ != nullptr) listed_->begin_block(label);
        encoder.begin_block(label);
    }
    [[gnu::always_inline]] ctisel::operand* begin_instruction(std::size_t most_operands) {
        return room_ = encoder.begin_instruction(most_operands);
    }
    [[gnu::always_inline]] void end_instruction(ctisel::opcode code, std::size_t operand_count) {
        if (listed_ != nullptr) list(code, {room_, operand_count});
        encoder.end_instruction(code, operand_count);
    }

private:
    [[gnu::noinline, gnu::cold]] void list(ctisel::opcode code,
                                           std::span<const ctisel::operand> operands) {
        listed_->emit(code, operands);
    }

    List* listed_;
    ctisel::operand* room_ = nullptr;
};

} // namespace wasmjit
