// expect: ctisel[result-not-instruction]
// expect: from_zero
// expect: neg
#include "prelude.hpp"

#ifdef MISTAKE
struct from_zero : rule<op::sub<lit<0>, rs>, op::neg<rs>> {};
#else
struct from_zero : rule<op::sub<lit<0>, rs>, emit<NEG, rs>> {};
#endif

struct tiny : target<NEG, from_zero> {};
static_assert(ctisel::verify<tiny>());
