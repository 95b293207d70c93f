// expect: ctisel[cannot-infer-has-side-effects]
// expect: FENCE
#include "prelude.hpp"

#ifdef MISTAKE
struct FENCE : instruction<may_load<false>, may_store<false>> {};
#else
struct FENCE : instruction<may_load<false>, may_store<false>, has_side_effects<>> {};
#endif

struct tiny : target<FENCE> {};
static_assert(ctisel::verify<tiny>());
