// expect: ctisel[node-operand-count]
// expect: XOR
// expect: bit_xor
#include "prelude.hpp"

#ifdef MISTAKE
struct XOR : instruction<pattern<set<rd, op::bit_xor<rs>>>> {};
#else
struct XOR : instruction<pattern<set<rd, op::bit_xor<rs, rt>>>> {};
#endif

struct tiny : target<XOR> {};
static_assert(ctisel::verify<tiny>());
