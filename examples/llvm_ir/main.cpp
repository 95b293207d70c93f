// llvm_ir FILE.ll prints x86-64 assembly for the module's functions, selected straight from LLVM's
// IR. It takes scalar code on i1, i32, i64, pointers and floats, and names whatever else it meets.
#include "adaptor.hpp"

#include <ctisel/backend.hpp>
#include <ctisel/ctisel.hpp>
#include <ctisel/targets/x86_64.hpp>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/SourceMgr.h>
#include <string>

namespace {

namespace x86 = ctisel::x86_64;
using llvm_ir::adaptor;
using code = ctisel::basic_instruction_list<ctisel::growing_storage<std::vector>>;

struct llvm_names {
    const adaptor& ir;
    const llvm::Function& function;

    std::string symbol(std::uint32_t id) const {
        return ir.node_at(id).getPointer()->getName().str();
    }
    std::string label(std::uint32_t id) const {
        return ".L" + function.getName().str() + '.' + std::to_string(id);
    }
};

bool refuse(const llvm::Function& function, std::string_view cause, const llvm::Value* culprit) {
    llvm::errs() << function.getName() << ": " << cause;
    if (culprit != nullptr) llvm::errs() << ": " << *culprit;
    llvm::errs() << '\n';
    return false;
}

std::uint8_t class_for(const llvm::Argument& argument) {
    if (argument.hasByValAttr()) return ctisel::absent;
    switch (adaptor::type(adaptor::node(&argument))) {
    case ctisel::type_id::i32: return ctisel::class_id_of<x86::machine, x86::GR32>;
    case ctisel::type_id::i64: return ctisel::class_id_of<x86::machine, x86::GR64>;
    case ctisel::type_id::f32: return ctisel::class_id_of<x86::machine, x86::FR32>;
    case ctisel::type_id::f64: return ctisel::class_id_of<x86::machine, x86::FR64>;
    default: return ctisel::absent;
    }
}

std::vector<ctisel::frame_slot_shape> frame_of(const adaptor& ir, const llvm::DataLayout& layout) {
    std::vector<ctisel::frame_slot_shape> slots;
    slots.reserve(ir.slots().size());
    for (const llvm::AllocaInst* slot : ir.slots()) {
        const std::uint64_t size = slot->getAllocationSize(layout)->getKnownMinValue();
        slots.push_back({static_cast<std::uint32_t>(std::min<std::uint64_t>(size, UINT32_MAX)),
                         static_cast<std::uint32_t>(slot->getAlign().value())});
    }
    return slots;
}

bool compile(const llvm::Function& function) {
    std::vector<std::uint8_t> parameters;
    for (const llvm::Argument& argument : function.args()) {
        parameters.push_back(class_for(argument));
        if (parameters.back() == ctisel::absent)
            return refuse(function, "the convention cannot pass this", &argument);
    }

    const adaptor ir(function);
    code selected;
    std::vector<ctisel::scratch_cell<x86::machine, adaptor>> scratch(ir.size());
    const ctisel::selection chosen =
        ctisel::select<x86::machine, ctisel::verified_elsewhere>(ir, selected, scratch);
    if (!chosen)
        return refuse(function, describe(chosen.error), ir.node_at(chosen.node).getPointer());

    const auto slots = frame_of(ir, function.getParent()->getDataLayout());
    code allocated;
    ctisel::allocation placed{ctisel::allocation_error::out_of_memory};
    for (std::size_t bytes = 1U << 16U; placed.error == ctisel::allocation_error::out_of_memory;
         bytes *= 4) {
        std::vector<std::byte> memory(bytes);
        placed = ctisel::allocate<x86::machine>(
            selected,
            {.register_count = chosen.register_count, .parameters = parameters, .slots = slots},
            allocated, ctisel::arena(memory));
    }
    if (!placed) return refuse(function, describe(placed.error), nullptr);

    if (!function.hasLocalLinkage()) llvm::outs() << ".globl " << function.getName() << '\n';
    llvm::outs() << function.getName() << ":\n";
    return ctisel::print<x86::machine>(
        allocated, [](std::string_view piece) { llvm::outs() << piece; }, llvm_names{ir, function});
}

} // namespace

int main(int argc, char** argv) {
    if (argc != 2) {
        llvm::errs() << "usage: llvm_ir FILE.ll\n";
        return 2;
    }
    llvm::LLVMContext context;
    llvm::SMDiagnostic error;
    const std::unique_ptr<llvm::Module> module = llvm::parseIRFile(argv[1], error, context);
    if (module == nullptr) error.print("llvm_ir", llvm::errs());
    if (module == nullptr || llvm::verifyModule(*module, &llvm::errs())) return 1;
    for (const llvm::GlobalVariable& variable : module->globals()) {
        if (variable.isDeclaration()) continue;
        llvm::errs() << variable.getName() << ": define data in another file\n";
        return 1;
    }

    llvm::outs() << ".intel_syntax noprefix\n";
    for (const llvm::Function& function : *module)
        if (!function.isDeclaration() && !compile(function)) return 1;
    llvm::outs() << ".section .note.GNU-stack, \"\", @progbits\n";
}
