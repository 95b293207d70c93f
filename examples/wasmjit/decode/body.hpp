// A function's body as an array of instructions. Their nesting and their indices are valid;
// their operands' types are not yet checked.
#pragma once

#include "decode/opcodes.hpp"
#include "scratch_buffer.hpp"

namespace wasmjit {

struct instruction {
    opcode code;
    std::uint32_t offset;
    /// | Operator                   | `index`                               | `extra`      |
    /// | block, loop, if, else, end | its label                             |              |
    /// | br, br_if                  | the depth                             |              |
    /// | br_table                   | its first entry in `table_depths`     | their number |
    /// | load, store                | the address's offset                  |              |
    /// | constant                   | the low half                          | the high one |
    /// | any other                  | the local, global, function or type   |              |
    std::uint32_t index;
    std::uint32_t extra;

    void set_constant(std::uint64_t bits) {
        index = static_cast<std::uint32_t>(bits);
        extra = static_cast<std::uint32_t>(bits >> 32);
    }
    std::int64_t constant() const {
        return static_cast<std::int64_t>(std::uint64_t{extra} << 32 | index);
    }
};

/// Label 0 is the function's own.
struct label_info {
    type_span parameters;
    type_span results;
    bool is_loop = false;
    bool has_else = false;

    /// What a branch to the label passes.
    type_span branch_types() const { return is_loop ? parameters : results; }
};

struct function_body {
    std::vector<type_id> locals; ///< With the parameters.
    std::span<const instruction> instructions;
    std::vector<label_info> labels;
    std::vector<std::uint32_t> table_depths;

    /// The default comes last.
    std::span<const std::uint32_t> depths_of(const instruction& br_table) const {
        return std::span(table_depths).subspan(br_table.index, br_table.extra);
    }
};

/// Decodes one function after another into the same memory.
class body_decoder {
public:
    explicit body_decoder(const wasm_module& module) : module_(module) {}

    /// Valid until the next call. Throws `module_error`.
    const function_body& decode(std::uint32_t function);

private:
    void read_locals(type_span parameters);
    void read_rarer_immediates(instruction& next);
    void read_prefixed(instruction& next);
    inline void read_memory_access(reader& in, instruction& next) const;
    void read_branch_table(instruction& next);
    void open_label(instruction& next);
    label_info read_block_type();
    void read_zero_flag();
    void require_memory(const instruction& user) const;

    const wasm_module& module_;
    reader in_;
    function_body body_;
    scratch_buffer<instruction> instructions_;
    std::vector<instruction> open_; ///< What began each enclosing construct.
    std::size_t module_locals_ = 0;
};

} // namespace wasmjit
