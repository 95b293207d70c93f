// Reads a function's body: its locals, and then each operator and its immediates.
#pragma once

#include "decode/opcodes.hpp"

namespace wasmjit {

struct block_type {
    type_span parameters;
    type_span results;
};

/// Every index that it gives is valid. It throws `module_error`.
class body_reader {
public:
    reader in;
    std::vector<type_id> locals; ///< With the parameters.

    explicit body_reader(const wasm_module& module) : module_(module) {}

    /// Stops before the function's first operator.
    void begin(std::uint32_t function);

    /// Of the current operator.
    std::uint32_t offset() const { return in.offset_of(operator_start_); }

    opcode read_opcode() {
        operator_start_ = in.position();
        return static_cast<opcode>(in.byte());
    }
    /// For what follows `opcode::prefix`.
    opcode read_prefixed_opcode();
    [[noreturn, gnu::noinline]] void refuse_opcode(opcode unknown) const;

    std::uint32_t read_local() { return in.index("local", local_count_); }
    std::uint32_t read_global() { return in.index("global", module_.globals.size()); }
    std::uint32_t read_function() { return in.index("function", module_.functions.size()); }
    /// Gives the callee's canonical type.
    std::uint32_t read_indirect_call();
    block_type read_block_type() {
        return in.skip(no_result) ? block_type{} : read_rarer_block_type();
    }
    void read_memory_index();

    /// Gives the offset that a load or a store adds to its address.
    std::uint32_t read_memory_access(const operator_info& info) {
        const std::uint32_t alignment = in.unsigned_leb();
        const std::uint32_t added = in.unsigned_leb();
        if (!module_.memory || alignment > info.log2_bytes) refuse_access(alignment);
        return added;
    }

private:
    static constexpr std::uint8_t no_result = 0x40;

    [[gnu::noinline]] block_type read_rarer_block_type();
    void require_memory() const;
    [[noreturn, gnu::noinline]] void refuse_access(std::uint32_t alignment) const;

    const wasm_module& module_;
    const std::uint8_t* operator_start_ = nullptr;
    std::size_t local_count_ = 0;
    std::size_t module_locals_ = 0;
};

} // namespace wasmjit
