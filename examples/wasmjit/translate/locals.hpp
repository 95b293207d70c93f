// Locals as SSA values, and the phis that merge them where control flow meets.
#pragma once

#include "translate/ir_builder.hpp"
#include "translate/local_flow.hpp"

namespace wasmjit {

/// A label's block, and what arrives there: the label's own values, and the merged locals.
struct join {
    std::uint32_t block = 0;
    std::size_t edges = 0;
    std::vector<std::uint32_t> locals;
    /// A row for each edge: a value for each column, then the label of the block that it leaves.
    std::vector<value> rows;
    value first_phi{}; ///< Of a loop.
};

class local_state {
public:
    explicit local_state(ir_builder& ir) : ir_(ir) {}

    void begin_function(const function_body& body, std::size_t parameters);
    /// The size of frame slot 0, if the locals are kept there and not in SSA form.
    std::uint32_t frame_bytes() const {
        return in_frame_
                   ? static_cast<std::uint32_t>(context_layout::slot_bytes * std::ssize(types_))
                   : 0;
    }

    value get(std::uint32_t local) {
        return in_frame_ ? ir_.load(types_[local], address_of(local)) : values_[local];
    }
    void set(std::uint32_t local, value assigned) {
        if (in_frame_)
            ir_.store(address_of(local), assigned);
        else
            values_[local] = assigned;
    }

    void prepare(join& target, std::uint32_t label);
    /// Notes that the current block is about to branch to `target`.
    void add_edge(join& target, std::span<value> passed);
    /// Begins a block all of whose edges are known, and gives the values that they pass.
    void enter(const join& target, std::span<value> passed);
    /// Jumps into a loop. Its phis are completed by `close_loop`.
    void enter_loop(join& header, std::span<value> passed);
    void close_loop(const join& header);

private:
    value address_of(std::uint32_t local);
    value& column_value(const join& target, std::span<value> passed, std::size_t column) {
        return column < passed.size() ? passed[column]
                                      : values_[target.locals[column - passed.size()]];
    }
    bool edges_agree(const join& target, std::size_t column) const;
    std::span<const value> phi_operands(const join& target, std::size_t column);

    ir_builder& ir_;
    local_flow flow_;
    type_span types_;
    bool in_frame_ = false;
    std::vector<value> values_;
    std::vector<value> operands_;
};

} // namespace wasmjit
