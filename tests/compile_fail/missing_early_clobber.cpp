// expect: ctisel[missing-early-clobber]
// expect: LD64
// expect: lo
// expect: rs
#include "prelude.hpp"

#ifdef MISTAKE
using lo = out<"lo", GPR>;
#else
using lo = out<"lo", GPR, early_clobber>;
#endif

struct LD64 : instruction<pseudo, in_order<set<lo, op::load<rs>>,
                                           set<out<"hi", GPR>, op::load<op::add<rs, lit<4>>>>>> {};
struct tiny : target<LD64> {};
static_assert(ctisel::verify<tiny>());
