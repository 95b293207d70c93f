// No instruction writes BASE, but zero is copied to it, and that copy may have to be spilled.
// expect: ctisel[missing-recipe]
// expect: to_spill<BASE>
#include <ctisel/convention.hpp>

using namespace ctisel::dsl;

struct ANY : register_class<holds<i32>, registers<"r0", "r1", "zero">, reserved<"zero">> {};
struct GPR : register_class<holds<i32>, registers<"r0", "r1">, default_class> {};
struct BASE : register_class<holds<i32>, registers<"r0", "r1", "sp">, reserved<"sp">> {};
using d = out<"d", GPR>;
using a = in<"a", ANY>;
using b = in<"b", BASE>;
using k = imm<"k", i32>;
using sp = reg<"sp">;
struct MOV : instruction<meaning<set<d, a>>> {};
struct LEA : instruction<meaning<set<d, op::add<b, k>>>> {};
struct ADDSP : instruction<meaning<set<sp, op::add<sp, k>>>> {};
struct LW : instruction<pattern<set<d, op::load<op::add<b, k>>>>> {};
struct SW : instruction<pattern<op::store<op::add<b, k>, a>>> {};
struct zero : rule<lit<0, i32>, yield<ANY, reg<"zero">>> {};

template <class Class>
using spilled = group<to_spill<Class, emit<SW, sp, arg<1>, arg<0>>>,
                      to_reload<Class, emit<LW, arg<0>, sp, arg<1>>>>;

#ifdef MISTAKE
using tried = group<>;
#else
using tried = spilled<BASE>;
#endif
struct calls : convention<stack_pointer<"sp">, to_copy<ANY, emit<MOV, arg<0>, arg<1>>>,
                          spilled<ANY>, to_copy<BASE, emit<LEA, arg<0>, arg<1>, lit<0>>>, tried,
                          to_grow_stack<emit<ADDSP, op::neg<arg<0>>>>,
                          to_shrink_stack<emit<ADDSP, arg<0>>>> {};
struct chip : target<edition<2>, hardwired<"zero", 0>, MOV, LEA, ADDSP, LW, SW, zero, calls> {};
static_assert(ctisel::verify<chip>());
