// The prologue would overwrite an argument in r0. The test of meanings sees that in any edition.
// expect: ctisel[wrong-value]
// expect: to_grow_stack
// expect: r0
#include <ctisel/convention.hpp>
#include <ctisel/verify_semantics.hpp>

using namespace ctisel::dsl;

struct GPR : register_class<holds<i32>, registers<"r0", "r8", "at", "sp">, reserved<"at", "sp">> {};
using d = out<"d", GPR>;
using a = in<"a", GPR>;
using b = in<"b", GPR>;
using k = imm<"k", i32>;
using sp = reg<"sp">;
struct ADDI : instruction<pattern<set<d, op::add<a, k>>>> {};
struct LW : instruction<pattern<set<d, op::load<op::add<b, k>>>>> {};
struct SW : instruction<pattern<op::store<op::add<b, k>, a>>> {};
template <class Scratch>
using through =
    to_grow_stack<emit<ADDI, Scratch, sp, op::neg<arg<0>>>, emit<ADDI, sp, Scratch, lit<0>>>;

using copies = to_copy<GPR, emit<ADDI, arg<0>, arg<1>, lit<0>>>;
using spills = to_spill<GPR, emit<SW, sp, arg<1>, arg<0>>>;
using reloads = to_reload<GPR, emit<LW, arg<0>, sp, arg<1>>>;
using shrinks = to_shrink_stack<emit<ADDI, sp, sp, arg<0>>>;

#ifdef MISTAKE
using tried = through<reg<"r0">>;
#else
using tried = through<reg<"at">>;
#endif
struct calls : convention<stack_pointer<"sp">, tried, copies, spills, reloads, shrinks> {};
struct chip : target<ADDI, LW, SW, calls> {};
static_assert(ctisel::verify_semantics<chip>());
