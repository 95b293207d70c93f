// expect: ctisel[type-contradiction]
// expect: WRONG
#include "prelude.hpp"

#ifdef MISTAKE
struct WRONG : instruction<pattern<set<rd, op::fadd<rs, rt>>>> {};
#else
struct WRONG : instruction<pattern<set<rd, op::add<rs, rt>>>> {};
#endif

struct tiny : target<WRONG> {};
bool loads = ctisel::info<tiny, WRONG>.may_load;
const auto& tables = ctisel::tables<tiny>;
static_assert(ctisel::verify<tiny>());
