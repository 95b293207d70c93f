// expect: ctisel[invalid-tie]
// expect: NOT
// expect: rt
#include "prelude.hpp"

#ifdef MISTAKE
struct NOT : instruction<pattern<set<out<"rd", GPR, tied_to<"rt">>, op::bit_not<rs>>>> {};
#else
struct NOT : instruction<pattern<set<out<"rd", GPR, tied_to<"rs">>, op::bit_not<rs>>>> {};
#endif

struct tiny : target<NOT> {};
static_assert(ctisel::verify<tiny>());
