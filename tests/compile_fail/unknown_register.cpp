// expect: ctisel[unknown-register]
// expect: NOT
// expect: a9
#include "prelude.hpp"

#ifdef MISTAKE
struct NOT : instruction<pattern<set<rd, op::bit_not<rs>>>, clobbers<reg<"a9">>> {};
#else
struct NOT : instruction<pattern<set<rd, op::bit_not<rs>>>, clobbers<reg<"a3">>> {};
#endif

struct tiny : target<NOT> {};
static_assert(ctisel::verify<tiny>());
