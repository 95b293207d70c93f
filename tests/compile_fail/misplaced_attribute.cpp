// expect: ctisel[misplaced-attribute]
// expect: NOT
// expect: (misplaced_attribute.cpp:8)
// expect: early_clobber
#include "prelude.hpp"

#ifdef MISTAKE
struct NOT : instruction<pattern<set<rd, op::bit_not<rs>>>, early_clobber> {};
#else
struct NOT : instruction<pattern<set<rd, op::bit_not<rs>>>> {};
#endif

struct tiny : target<NOT> {};
static_assert(ctisel::verify<tiny>());
