// expect: ctisel[conflict-may-store]
// expect: NOT
#include "prelude.hpp"

#ifdef MISTAKE
struct NOT : instruction<pattern<set<rd, op::bit_not<rs>>>, may_store<true>> {};
#else
struct NOT : instruction<pattern<set<rd, op::bit_not<rs>>>, may_store<false>> {};
#endif

struct tiny : target<NOT> {};
static_assert(ctisel::verify<tiny>());
