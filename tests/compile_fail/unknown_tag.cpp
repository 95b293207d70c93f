// expect: ctisel[unknown-tag]
// expect: NOT
// expect: memory-wdith
#include "prelude.hpp"

#ifdef MISTAKE
struct NOT : instruction<pattern<set<rd, op::bit_not<rs>>>, waive<"memory-wdith">> {};
#else
struct NOT : instruction<pattern<set<rd, op::bit_not<rs>>>, waive<"memory-width">> {};
#endif

struct tiny : target<NOT> {};
static_assert(ctisel::verify<tiny>());
