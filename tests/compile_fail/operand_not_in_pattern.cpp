// expect: ctisel[operand-not-in-pattern]
// expect: NOT
// expect: rt
#include "prelude.hpp"

#ifdef MISTAKE
struct NOT : instruction<operands<rd, rs, rt>, pattern<set<rd, op::bit_not<rs>>>> {};
#else
struct NOT : instruction<operands<rd, rs>, pattern<set<rd, op::bit_not<rs>>>> {};
#endif

struct tiny : target<NOT> {};
static_assert(ctisel::verify<tiny>());
