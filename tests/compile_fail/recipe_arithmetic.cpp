// expect: ctisel[recipe-operands]
// expect: ADDI
#include "prelude.hpp"

#include <ctisel/convention.hpp>

#ifdef MISTAKE
using amount = op::clz<arg<0>>;
#else
using amount = op::neg<arg<0>>;
#endif

struct calls : convention<to_grow_stack<emit<ADDI, reg<"a3">, reg<"a3">, amount>>> {};
struct tiny : target<ADDI, calls> {};
const auto& used = ctisel::convention_of<tiny>;
