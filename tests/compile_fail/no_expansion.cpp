// expect: ctisel[no-expansion]
// expect: sdiv:i64
// expect: a call
#include <ctisel/legalize.hpp>

#include "prelude.hpp"

struct BOOL : register_class<holds<zero_extended<i1>>, registers<"a0", "a1", "a2", "a3">> {};
struct LI : instruction<pattern<set<rd, imm<"k", i32>>>> {};
struct ADD : instruction<pattern<set<rd, op::add<rs, rt>>>> {};
struct SLTU : instruction<pattern<set<out<"rd", BOOL>, op::ult<rs, rt>>>> {};
struct CALL : instruction<operands<rs, variable_operands>, pattern<op::call<rs>>> {};
struct truth : rule<imm<"k", i1>, yield<BOOL, emit<LI, imm<"k", i1>>>> {};
struct number : rule<op::zext<i32, in<"c", BOOL>>, yield<GPR, in<"c", BOOL>>> {};

using common = group<LI, ADD, SLTU, truth, number, expansions::add_by_halves,
                     expansions::sdiv_by_call, legal<operations<op::sdiv>, types<i64>>>;
#ifdef MISTAKE
struct chip : target<common> {};
#else
struct chip : target<common, CALL> {};
#endif
static_assert(ctisel::verify<chip>());
