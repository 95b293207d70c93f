// expect: ctisel[type-ambiguous]
// expect: COPY
// expect: load
#include "prelude.hpp"

#ifdef MISTAKE
struct COPY : instruction<pattern<op::store<rs, op::load<rt>>>> {};
#else
struct COPY : instruction<pattern<op::store<rs, op::load<i32, rt>>>> {};
#endif

struct tiny : target<COPY> {};
static_assert(ctisel::verify<tiny>());
