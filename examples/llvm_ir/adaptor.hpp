// Presents an LLVM function to the selector in place. All that it stores is an order.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <ctisel/ir.hpp>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/PointerIntPair.h>
#include <llvm/IR/Instructions.h>
#include <vector>

namespace llvm_ir {

class adaptor {
public:
    /// Two of LLVM's instructions are more than one node.
    enum part : std::uint8_t {
        whole,
        otherwise,    ///< The jump that follows a conditional branch.
        scaled_index, ///< The multiplication in a `getelementptr`.
    };
    using node = llvm::PointerIntPair<const llvm::Value*, 2, part>;

    explicit adaptor(const llvm::Function& function);

    // ctisel::ir_adaptor. No roots are needed, since every node that has an effect is in the order.
    std::size_t size() const { return order_.size(); }
    std::size_t index(node of) const;
    static std::array<node, 0> roots() { return {}; }
    ctisel::operation_id operation(node of) const;
    static ctisel::type_id type(node of);
    static std::size_t operand_count(node of);
    node operand(node of, std::size_t position) const;
    std::int64_t constant(node of) const;

    // ctisel::ordered_ir, ctisel::control_flow_ir and ctisel::access_mode_ir.
    std::size_t node_count() const { return size(); }
    node node_at(std::size_t position) const { return order_[position]; }
    std::uint32_t block(node of) const;
    static ctisel::access_mode access(node of);

    /// The frame's slots, by number. A symbol's or a label's number is its index.
    const std::vector<const llvm::AllocaInst*>& slots() const { return slots_; }

private:
    void add(node next);
    void add_instruction(const llvm::Instruction& instruction);
    const llvm::Value* stride_of(const llvm::GetElementPtrInst& address) const;

    const llvm::DataLayout& layout_;
    std::vector<node> order_;
    llvm::DenseMap<node, std::uint32_t> indices_;
    std::vector<const llvm::AllocaInst*> slots_;
};

} // namespace llvm_ir
