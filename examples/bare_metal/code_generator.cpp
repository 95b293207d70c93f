#include "code_generator.hpp"

#include <ctisel/compile.hpp>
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

} // namespace

workspace work;

ctisel::compiled generate() {
    static constexpr ctisel::compile_options options{.goal = ctisel::objective::size,
                                                     .code = work.code};
    return ctisel::compile<target, ctisel::allocator::quick, ctisel::without_frame_events>(
        work.ir, ctisel::signature<i32(i32, i32)>, ctisel::arena(work.memory), options);
}

} // namespace bare_metal
