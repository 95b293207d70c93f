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
    std::uint32_t offset = 0;    ///< Of the current operator.

    explicit body_reader(const wasm_module& module) : module_(module) {}

    /// Stops before the function's first operator.
    void begin(std::uint32_t function);

    opcode read_opcode() {
        offset = in.offset();
        return static_cast<opcode>(in.byte());
    }
    /// For what follows `opcode::prefix`.
    opcode read_prefixed_opcode();
    [[noreturn]] void refuse_opcode(opcode unknown) const;

    std::uint32_t read_local() { return in.index("local", locals.size()); }
    std::uint32_t read_global() { return in.index("global", module_.globals.size()); }
    std::uint32_t read_function() { return in.index("function", module_.functions.size()); }
    /// Gives the callee's canonical type.
    std::uint32_t read_indirect_call();
    block_type read_block_type();
    void read_memory_index();

    /// Gives the offset that a load or a store adds to its address.
    std::uint32_t read_memory_access(const operator_info& info) {
        const std::uint32_t alignment = in.unsigned_leb();
        const std::uint32_t added = in.unsigned_leb();
        if (!module_.memory || alignment > info.log2_bytes) refuse_access(alignment);
        return added;
    }

private:
    void require_memory() const;
    [[noreturn]] void refuse_access(std::uint32_t alignment) const;

    const wasm_module& module_;
    std::size_t module_locals_ = 0;
};

} // namespace wasmjit
