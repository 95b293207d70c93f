// Floating-point addition on an integer class.
// expect: ctisel[type-contradiction]
// expect: FADD
// expect: rt
// expect: i32
// expect: f64
#include "prelude.hpp"

#ifdef MISTAKE
struct FADD : instruction<pattern<set<rd, op::fadd<rs, rt>>>> {};
#else
struct FADD : instruction<pattern<set<rd, op::add<rs, rt>>>> {};
#endif

struct tiny : target<FADD> {};
static_assert(ctisel::verify<tiny>());
