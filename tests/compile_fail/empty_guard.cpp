// expect: ctisel[empty-guard]
// expect: ORI
// expect: odd
#include "prelude.hpp"

#ifdef MISTAKE
struct ORI
    : instruction<pattern<set<rd, op::bit_or<rs, imm<"odd", range<1, 3>, multiple_of<4>>>>>> {};
#else
struct ORI : instruction<pattern<set<rd, op::bit_or<rs, imm<"odd", range<1, 3>>>>>> {};
#endif

struct tiny : target<ORI> {};
static_assert(ctisel::verify<tiny>());
