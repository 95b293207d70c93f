// expect: ctisel[duplicate-attribute]
// expect: NOT
// expect: bytes
#include "prelude.hpp"

#ifdef MISTAKE
struct NOT : instruction<pattern<set<rd, op::bit_not<rs>>>, bytes<2>, bytes<1>> {};
#else
struct NOT : instruction<pattern<set<rd, op::bit_not<rs>>>, bytes<2>, cycles<1>> {};
#endif

struct tiny : target<NOT> {};
static_assert(ctisel::verify<tiny>());
