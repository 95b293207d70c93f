// A store with no pattern and no rule, marked only as having side effects.
// expect: ctisel[cannot-infer-may-store]
// expect: ST_INC
#include "prelude.hpp"

#ifdef MISTAKE
struct ST_INC : instruction<operands<rd, rs, rt>, has_side_effects<>, may_load<false>> {};
#else
struct ST_INC
    : instruction<operands<rd, rs, rt>, has_side_effects<>, may_load<false>, may_store<>> {};
#endif

struct tiny : target<ST_INC> {};
static_assert(ctisel::verify<tiny>());
