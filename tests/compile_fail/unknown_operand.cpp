// expect: ctisel[unknown-operand]
// expect: NOT
// expect: rx
// expect: assembly
#include "prelude.hpp"

#ifdef MISTAKE
struct NOT : instruction<pattern<set<rd, op::bit_not<rs>>>, assembly<"not $rd, $rx">> {};
#else
struct NOT : instruction<pattern<set<rd, op::bit_not<rs>>>, assembly<"not $rd, $rs">> {};
#endif

struct tiny : target<NOT> {};
static_assert(ctisel::verify<tiny>());
