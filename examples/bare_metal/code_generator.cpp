#include "code_generator.hpp"

#include <ctisel/compile.hpp>

#ifdef __arm__
#include <ctisel/targets/arm.hpp>
using machine = ctisel::arm::machine<ctisel::arm::armv6m>;
#else
#include <ctisel/targets/riscv.hpp>
using machine = ctisel::riscv::machine<ctisel::riscv::rv32imc>;
#endif

namespace bare_metal {
namespace {

using namespace ctisel::dsl;

/// All that the parser makes.
using expressions = restricted_to<
    types<i1, i32>,
    operations<op::add, op::sub, op::mul, op::sdiv, op::srem, op::neg, op::bit_and, op::bit_or,
               op::bit_xor, op::bit_not, op::masked_shl, op::masked_ashr, op::eq, op::ne, op::slt,
               op::sle, op::sgt, op::sge, op::zext, op::ret>>;
/// Being local to this unit, it lets the compiler inline every function that has one caller.
struct target : ctisel::dsl::target<edition<2>, extends<machine>, expressions> {};

} // namespace

workspace work;

ctisel::compiled generate() {
    static constexpr ctisel::compile_options options{.goal = ctisel::objective::size,
                                                     .code = work.code};
    return ctisel::compile<target, ctisel::allocator::quick, ctisel::without_frame_events,
                           ctisel::without_legalizer, ctisel::without_peepholes>(
        work.ir, ctisel::signature<i32(i32, i32)>, ctisel::arena(work.memory), options);
}

} // namespace bare_metal
