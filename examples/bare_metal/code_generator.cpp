#include "code_generator.hpp"

#include "straight_code.hpp"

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
using machine_code = straight_code<most_nodes>;
using cell = ctisel::scratch_cell<target, graph>;

/// The encoder keeps only the operands of the instruction that it is working on.
constexpr std::size_t encoder_bytes = 5 * sizeof(ctisel::operand);
static_assert(sizeof(graph) + most_nodes * sizeof(cell) + alignof(cell) <= memory_bytes);

// Kept apart, the stages share the stack, and each shows in a list of symbols.

[[gnu::noinline]] ctisel::selection run_selector(const graph& ir, ctisel::objective goal,
                                                 machine_code& out, ctisel::arena memory) {
    return ctisel::select<target>(ir, out, memory.rest<cell>(), {.goal = goal});
}

[[gnu::noinline]] void run_allocator(const machine_code& selected,
                                     const ctisel::function_info& function,
                                     std::span<std::byte> code, std::span<std::byte> memory,
                                     generated& made) {
    ctisel::encoding_sink<target, ctisel::encoder::compact, ctisel::straight_line> out(
        code, {}, ctisel::arena(memory.first(encoder_bytes)));
    made.allocation = ctisel::allocate<target, ctisel::allocator::quick>(
        selected, function, out, ctisel::arena(memory.subspan(encoder_bytes)));
    if (made.allocation) made.encoding = out.finish();
}

} // namespace

const std::uint8_t word_parameter = ctisel::class_id_of<target, ctisel::riscv::GPR<isa>>;

generated generate(const graph& ir, ctisel::function_info function, ctisel::objective goal,
                   std::span<std::byte> code, std::span<std::byte, memory_bytes> memory) {
    generated made;
    machine_code selected;
    made.selection = run_selector(ir, goal, selected, ctisel::arena(memory.subspan(sizeof(graph))));
    function.register_count = made.selection.register_count;
    if (made.selection) run_allocator(selected, function, code, memory, made);
    return made;
}

} // namespace bare_metal
