// expect: ctisel[coverage-unproven]
// expect: constant:i32
#include "prelude.hpp"

// No square is 2 more than a multiple of 3, but the search cannot show that.
using always_true = op::ne<op::srem<op::mul<self, self>, lit<3>>, lit<2>>;

#ifdef MISTAKE
struct LI : instruction<pattern<set<rd, imm<"k", where<always_true>>>>> {};
#else
struct LI : instruction<pattern<set<rd, imm<"k">>>> {};
#endif

struct chip : target<LI, legal<operations<op::constant>, types<i32>>> {};
static_assert(ctisel::verify<chip>());
