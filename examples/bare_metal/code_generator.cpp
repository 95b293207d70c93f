#include "code_generator.hpp"

#include <ctisel/backend.hpp>
#include <ctisel/targets/riscv.hpp>

namespace bare_metal {
namespace {

using namespace ctisel::dsl;

using isa = ctisel::riscv::rv32imc;
/// All that the parser makes.
using expressions = restricted_to<
    types<i1, i32>,
    operations<op::add, op::sub, op::mul, op::sdiv, op::srem, op::neg, op::bit_and, op::bit_or,
               op::bit_xor, op::bit_not, op::masked_shl, op::masked_ashr, op::eq, op::ne, op::slt,
               op::sle, op::sgt, op::sge, op::zext, op::ret>>;
/// Being local to this unit, it lets the compiler inline every function that has one caller.
struct target : ctisel::dsl::target<edition<2>, extends<ctisel::riscv::machine<isa>>, expressions> {
};
using machine_code = ctisel::instruction_list<most_nodes>;

// Kept apart, the stages share the stack, and each shows in a list of symbols.

[[gnu::noinline]] ctisel::selection run_selector(const graph& ir, ctisel::objective goal,
                                                 machine_code& out, ctisel::arena memory) {
    const auto cells = memory.take<ctisel::scratch_cell<target, graph>>(ir.size());
    return ctisel::select<target>(ir, out, cells, {.goal = goal});
}

[[gnu::noinline]] ctisel::allocation run_allocator(const machine_code& selected,
                                                   const ctisel::function_info& function,
                                                   machine_code& out, ctisel::arena memory) {
    return ctisel::allocate<target, ctisel::allocator::quick>(selected, function, out, memory);
}

[[gnu::noinline]] ctisel::encoded run_encoder(const machine_code& allocated,
                                              std::span<std::byte> code,
                                              std::span<ctisel::relocation> relocations,
                                              ctisel::arena memory) {
    return ctisel::encode<target, ctisel::encoder::compact>(allocated, code, relocations, memory);
}

} // namespace

const std::uint8_t word_parameter = ctisel::class_id_of<target, ctisel::riscv::GPR<isa>>;

generated generate(const graph& ir, ctisel::function_info function, ctisel::objective goal,
                   std::span<std::byte> code, std::span<ctisel::relocation> relocations,
                   std::span<std::byte> memory) {
    const ctisel::arena scratch(memory);
    generated made;
    machine_code lists[2];
    auto& [selected, allocated] = lists;
    made.selection = run_selector(ir, goal, selected, scratch);
    function.register_count = made.selection.register_count;
    if (made.selection) made.allocation = run_allocator(selected, function, allocated, scratch);
    if (made.selection && made.allocation)
        made.encoding = run_encoder(allocated, code, relocations, scratch);
    return made;
}

} // namespace bare_metal
