// expect: ctisel[unknown-instruction]
// expect: from_zero
// expect: NEG
#include "prelude.hpp"

struct from_zero : rule<op::sub<lit<0>, rs>, emit<NEG, rs>> {};

#ifdef MISTAKE
struct tiny : target<from_zero> {};
#else
struct tiny : target<from_zero, NEG> {};
#endif

static_assert(ctisel::verify<tiny>());
