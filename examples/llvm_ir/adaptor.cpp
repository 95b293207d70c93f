#include "adaptor.hpp"

#include <algorithm>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>

namespace llvm_ir {
namespace {

using ctisel::operation_id;
using llvm::dyn_cast;
using llvm::isa;

operation_id comparison_for(llvm::CmpInst::Predicate predicate) {
    using enum operation_id;
    using enum llvm::CmpInst::Predicate;
    // clang-format off
    switch (predicate) {
    case ICMP_EQ:  return eq;   case ICMP_NE:  return ne;
    case ICMP_SLT: return slt;  case ICMP_SLE: return sle;  case ICMP_SGT: return sgt;  case ICMP_SGE: return sge;
    case ICMP_ULT: return ult;  case ICMP_ULE: return ule;  case ICMP_UGT: return ugt;  case ICMP_UGE: return uge;
    case FCMP_OEQ: return feq;  case FCMP_UNE: return fne;  case FCMP_UNO: return funordered;
    case FCMP_OLT: return flt;  case FCMP_OLE: return fle;  case FCMP_OGT: return fgt;  case FCMP_OGE: return fge;
    default: return unknown;
    }
    // clang-format on
}

/// Whether a call passes scalars in the one way that the target's convention knows.
bool is_plain(const llvm::CallInst& call) {
    const auto* callee = dyn_cast<llvm::Function>(call.getCalledOperand());
    return call.getCallingConv() == llvm::CallingConv::C && !call.isInlineAsm() &&
           !call.getFunctionType()->isVarArg() && !call.hasByValArgument() &&
           !call.getType()->isIntegerTy(1) && (callee == nullptr || !callee->isIntrinsic());
}

operation_id operation_for(const llvm::Instruction& instruction) {
    using enum operation_id;
    using I = llvm::Instruction;
    if (instruction.isAtomic()) return unknown;
    // clang-format off
    switch (instruction.getOpcode()) {
    case I::Add:    return add;            case I::Sub:     return sub;            case I::Mul:   return mul;
    case I::SDiv:   return sdiv;           case I::UDiv:    return udiv;
    case I::SRem:   return srem;           case I::URem:    return urem;
    case I::And:    return bit_and;        case I::Or:      return bit_or;         case I::Xor:   return bit_xor;
    case I::Shl:    return shl;            case I::LShr:    return lshr;           case I::AShr:  return ashr;
    case I::FAdd:   return fadd;           case I::FSub:    return fsub;           case I::FNeg:  return fneg;
    case I::FMul:   return fmul;           case I::FDiv:    return fdiv;
    case I::SExt:   return sext;           case I::ZExt:    return zext;           case I::Trunc: return trunc;
    case I::FPExt:  return fpromote;       case I::FPTrunc: return fdemote;        case I::BitCast: return bitcast;
    case I::SIToFP: return sint_to_float;  case I::UIToFP:  return uint_to_float;
    case I::FPToSI: return float_to_sint;  case I::FPToUI:  return float_to_uint;
    case I::Load:   return load;           case I::Store:   return store;          case I::Select: return select;
    case I::PHI:    return phi;            case I::Ret:     return ret;            case I::Unreachable: return trap;
    case I::Br:     return instruction.getNumOperands() == 1 ? jump : branch;
    case I::ICmp:
    case I::FCmp:   return comparison_for(llvm::cast<llvm::CmpInst>(instruction).getPredicate());
    case I::Call:   return is_plain(llvm::cast<llvm::CallInst>(instruction)) ? call : unknown;
    case I::Alloca: return llvm::cast<llvm::AllocaInst>(instruction).isStaticAlloca() ? frame_slot : unknown;
    case I::GetElementPtr: return instruction.getNumOperands() == 2 ? add : unknown;
    default: return unknown;
    }
    // clang-format on
}

} // namespace

/// LLVM keeps constants and globals outside any block. They go at the top of the first one, from
/// where the selector folds them, or the allocator repeats them, wherever they are used.
adaptor::adaptor(const llvm::Function& function) : layout_(function.getParent()->getDataLayout()) {
    const llvm::ReversePostOrderTraversal<const llvm::Function*> blocks(&function);
    for (const llvm::BasicBlock* each : blocks) add(node(each));
    for (const llvm::Argument& argument : function.args()) add(node(&argument));
    for (const llvm::BasicBlock* each : blocks) {
        for (const llvm::Instruction& instruction : *each) {
            for (const llvm::Value* used : instruction.operand_values())
                if (isa<llvm::Constant>(used) &&
                    operation_for(instruction) != operation_id::unknown)
                    add(node(used));
            if (const auto* address = dyn_cast<llvm::GetElementPtrInst>(&instruction))
                add(node(stride_of(*address)));
        }
    }
    for (const llvm::BasicBlock* each : blocks)
        for (const llvm::Instruction& instruction : *each) add_instruction(instruction);
}

void adaptor::add(node next) {
    if (indices_.try_emplace(next, static_cast<std::uint32_t>(size())).second)
        order_.push_back(next);
}

void adaptor::add_instruction(const llvm::Instruction& instruction) {
    const operation_id id = operation_for(instruction);
    if (id == operation_id::frame_slot)
        slots_.push_back(llvm::cast<llvm::AllocaInst>(&instruction));
    if (id == operation_id::add && isa<llvm::GetElementPtrInst>(instruction) &&
        !llvm::cast<llvm::ConstantInt>(stride_of(llvm::cast<llvm::GetElementPtrInst>(instruction)))
             ->isOne())
        add(node(&instruction, scaled_index));
    add(node(&instruction));
    if (id == operation_id::branch) add(node(&instruction, otherwise));
}

const llvm::Value* adaptor::stride_of(const llvm::GetElementPtrInst& address) const {
    return llvm::ConstantInt::get(
        llvm::Type::getInt64Ty(address.getContext()),
        layout_.getTypeAllocSize(address.getSourceElementType()).getKnownMinValue());
}

/// What is not in the order, such as an unreachable block, makes the selector report malformed IR.
std::size_t adaptor::index(node of) const {
    const auto found = indices_.find(of);
    return found == indices_.end() ? size() : found->second;
}

operation_id adaptor::operation(node of) const {
    const llvm::Value* value = of.getPointer();
    if (of.getInt() != whole)
        return of.getInt() == otherwise ? operation_id::jump : operation_id::mul;
    if (const auto* instruction = dyn_cast<llvm::Instruction>(value))
        return operation_for(*instruction);
    if (isa<llvm::BasicBlock>(value)) return operation_id::label;
    if (isa<llvm::Argument>(value)) return operation_id::argument;
    if (isa<llvm::UndefValue>(value)) return operation_id::undefined;
    if (const auto* global = dyn_cast<llvm::GlobalValue>(value))
        return global->isThreadLocal() ? operation_id::unknown : operation_id::symbol;
    return isa<llvm::ConstantInt, llvm::ConstantFP, llvm::ConstantPointerNull>(value)
               ? operation_id::constant
               : operation_id::unknown;
}

ctisel::type_id adaptor::type(node of) {
    using enum ctisel::type_id;
    const llvm::Type& type = *of.getPointer()->getType();
    if (type.isVoidTy()) return none;
    if (type.isLabelTy()) return label;
    if (type.isIntegerTy(1)) return i1;
    if (type.isIntegerTy(32)) return i32;
    if (type.isIntegerTy(64) || type.isPointerTy()) return i64;
    if (type.isFloatTy()) return f32;
    return type.isDoubleTy() ? f64 : unknown;
}

std::size_t adaptor::operand_count(node of) {
    const auto* instruction = dyn_cast<llvm::Instruction>(of.getPointer());
    if (instruction == nullptr || isa<llvm::AllocaInst>(instruction)) return 0;
    if (of.getInt() == otherwise) return 1;
    const std::size_t count = instruction->getNumOperands();
    if (isa<llvm::BranchInst>(instruction)) return std::min<std::size_t>(count, 2);
    return isa<llvm::PHINode>(instruction) ? 2 * count : count;
}

/// LLVM puts a store's address, a callee and a branch's targets elsewhere than ctisel does.
adaptor::node adaptor::operand(node of, std::size_t position) const {
    const auto& user = llvm::cast<llvm::Instruction>(*of.getPointer());
    const auto at = static_cast<unsigned>(position);
    if (const auto* phi = dyn_cast<llvm::PHINode>(&user))
        return at % 2 == 0 ? node(phi->getIncomingBlock(at / 2))
                           : node(phi->getIncomingValue(at / 2));
    if (const auto* call = dyn_cast<llvm::CallInst>(&user))
        return node(at == 0 ? call->getCalledOperand() : call->getArgOperand(at - 1));
    if (const auto* branch = dyn_cast<llvm::BranchInst>(&user)) {
        if (of.getInt() == otherwise) return node(branch->getSuccessor(1));
        return branch->isConditional() && at == 0 ? node(branch->getCondition())
                                                  : node(branch->getSuccessor(0));
    }
    if (const auto* address = dyn_cast<llvm::GetElementPtrInst>(&user)) {
        if (of.getInt() == scaled_index)
            return node(at == 0 ? address->getOperand(1) : stride_of(*address));
        if (at == 1 && indices_.contains(node(address, scaled_index)))
            return {address, scaled_index};
    }
    return node(user.getOperand(isa<llvm::StoreInst>(user) ? 1 - at : at));
}

std::int64_t adaptor::constant(node of) const {
    const llvm::Value* value = of.getPointer();
    if (const auto* integer = dyn_cast<llvm::ConstantInt>(value))
        return static_cast<std::int64_t>(integer->getZExtValue());
    if (const auto* real = dyn_cast<llvm::ConstantFP>(value))
        return real->getValue().bitcastToAPInt().getSExtValue();
    if (const auto* argument = dyn_cast<llvm::Argument>(value)) return argument->getArgNo();
    if (isa<llvm::AllocaInst>(value)) return std::ranges::find(slots_, value) - slots_.begin();
    return isa<llvm::ConstantPointerNull>(value) ? 0 : static_cast<std::int64_t>(index(of));
}

std::uint32_t adaptor::block(node of) const {
    const auto* instruction = dyn_cast<llvm::Instruction>(of.getPointer());
    return instruction == nullptr ? 0 : indices_.lookup(node(instruction->getParent()));
}

ctisel::access_mode adaptor::access(node of) {
    return llvm::cast<llvm::Instruction>(of.getPointer())->isVolatile()
               ? ctisel::access_mode::is_volatile
               : ctisel::access_mode::plain;
}

} // namespace llvm_ir
