// expect: ctisel[operand-not-in-list]
// expect: XOR
// expect: rt
#include "prelude.hpp"

#ifdef MISTAKE
struct XOR : instruction<operands<rd, rs>, pattern<set<rd, op::bit_xor<rs, rt>>>> {};
#else
struct XOR : instruction<operands<rd, rs, rt>, pattern<set<rd, op::bit_xor<rs, rt>>>> {};
#endif

struct tiny : target<XOR> {};
static_assert(ctisel::verify<tiny>());
