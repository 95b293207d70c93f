// expect: ctisel[ineffective-attribute]
// expect: NOT
// expect: priority
#include "prelude.hpp"

#ifdef MISTAKE
struct NOT : instruction<meaning<set<rd, op::bit_not<rs>>>, priority<1>> {};
#else
struct NOT : instruction<pattern<set<rd, op::bit_not<rs>>>, priority<1>> {};
#endif

struct chip : target<edition<2>, NOT> {};
static_assert(ctisel::verify<chip>());
