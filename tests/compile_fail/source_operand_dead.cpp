// expect: ctisel[source-operand-dead]
// expect: from_zero
// expect: rt
#include "prelude.hpp"

#ifdef MISTAKE
struct from_zero : rule<op::sub<rt, rs>, emit<NEG, rs>> {};
#else
struct from_zero : rule<op::sub<lit<0>, rs>, emit<NEG, rs>> {};
#endif

struct tiny : target<NEG, from_zero> {};
static_assert(ctisel::verify<tiny>());
