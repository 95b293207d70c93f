// expect: ctisel[conflict-may-load]
// expect: LW
#include "prelude.hpp"

#ifdef MISTAKE
struct LW : instruction<pattern<set<rd, op::load<rs>>>, may_load<false>> {};
#else
struct LW : instruction<pattern<set<rd, op::load<rs>>>, may_load<true>> {};
#endif

struct tiny : target<LW> {};
static_assert(ctisel::verify<tiny>());
