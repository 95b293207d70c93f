// expect: ctisel[conflict-has-side-effects]
// expect: BREAK
#include "prelude.hpp"

#ifdef MISTAKE
struct BREAK : instruction<pattern<op::trap<>>, has_side_effects<false>> {};
#else
struct BREAK : instruction<pattern<op::trap<>>, has_side_effects<true>> {};
#endif

struct tiny : target<BREAK> {};
static_assert(ctisel::verify<tiny>());
