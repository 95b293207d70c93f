// expect: ctisel[operand-class-mismatch]
// expect: NOT
// expect: FPR
// expect: GPR
#include "prelude.hpp"

#ifdef MISTAKE
struct NOT : instruction<operands<rd, in<"rs", FPR>>, pattern<set<rd, op::bit_not<rs>>>> {};
#else
struct NOT : instruction<operands<rd, rs>, pattern<set<rd, op::bit_not<rs>>>> {};
#endif

struct tiny : target<NOT> {};
static_assert(ctisel::verify<tiny>());
