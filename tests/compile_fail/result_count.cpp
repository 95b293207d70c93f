// expect: ctisel[result-count]
// expect: DIV
// expect: sdivrem
#include "prelude.hpp"

#ifdef MISTAKE
struct DIV : instruction<pattern<set<rd, op::sdivrem<rs, rt>>>> {};
#else
struct DIV : instruction<pattern<set<rd, out<"rest", GPR>, op::sdivrem<rs, rt>>>> {};
#endif

struct tiny : target<DIV> {};
static_assert(ctisel::verify<tiny>());
