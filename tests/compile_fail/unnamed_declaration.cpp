// expect: ctisel[unnamed-declaration]
// expect: tiny
// expect: instruction
#include "prelude.hpp"

#ifdef MISTAKE
using NOT = instruction<pattern<set<rd, op::bit_not<rs>>>>;
#else
struct NOT : instruction<pattern<set<rd, op::bit_not<rs>>>> {};
#endif

struct tiny : target<NOT> {};
static_assert(ctisel::verify<tiny>());
