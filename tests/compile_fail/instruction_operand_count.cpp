// expect: ctisel[instruction-operand-count]
// expect: decrement
// expect: ADDI
#include "prelude.hpp"

#ifdef MISTAKE
struct decrement : rule<op::sub<rs, lit<1>>, emit<ADDI, rs>> {};
#else
struct decrement : rule<op::sub<rs, lit<1>>, emit<ADDI, rs, lit<-1>>> {};
#endif

struct tiny : target<ADDI, decrement> {};
static_assert(ctisel::verify<tiny>());
