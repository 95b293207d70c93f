// expect: ctisel[verify-has-side-effects]
// expect: by_negating
// expect: NEG
#include "prelude.hpp"

struct BREAK : instruction<operands<>, no_effects, has_side_effects<>> {};

#ifdef MISTAKE
struct by_negating : rule<op::trap<>, emit<NEG, reg<"a0">>> {};
#else
struct by_negating : rule<op::trap<>, emit<BREAK>> {};
#endif

struct tiny : target<NEG, BREAK, by_negating> {};
static_assert(ctisel::verify<tiny>());
