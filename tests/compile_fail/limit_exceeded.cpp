// expect: ctisel[limit-exceeded]
// expect: NOT
// expect: 4000
#include "prelude.hpp"

#ifdef MISTAKE
struct NOT : instruction<pattern<set<rd, op::bit_not<rs>>>, cycles<5000>> {};
#else
struct NOT : instruction<pattern<set<rd, op::bit_not<rs>>>, cycles<50>> {};
#endif

struct tiny : target<NOT> {};
static_assert(ctisel::verify<tiny>());
