// expect: ctisel[cannot-infer-may-load]
// expect: FENCE
#include "prelude.hpp"

#ifdef MISTAKE
struct FENCE : instruction<has_side_effects<>, may_store<false>> {};
#else
struct FENCE : instruction<has_side_effects<>, may_store<false>, may_load<false>> {};
#endif

struct tiny : target<FENCE> {};
static_assert(ctisel::verify<tiny>());
