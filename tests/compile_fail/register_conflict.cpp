// expect: ctisel[register-conflict]
// expect: XOR
// expect: rs
// expect: rt
// expect: a0
#include "prelude.hpp"

#ifdef MISTAKE
using second = in<"rt", GPR, fixed<"a0">>;
#else
using second = in<"rt", GPR, fixed<"a1">>;
#endif

struct XOR : instruction<pattern<set<rd, op::bit_xor<in<"rs", GPR, fixed<"a0">>, second>>>> {};
struct tiny : target<XOR> {};
static_assert(ctisel::verify<tiny>());
