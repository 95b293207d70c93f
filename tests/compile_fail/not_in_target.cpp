// expect: ctisel[not-in-target]
// expect: tiny
// expect: ADDI
#include "prelude.hpp"

#ifdef MISTAKE
using asked = ADDI;
#else
using asked = NEG;
#endif

struct tiny : target<NEG> {};
ctisel::opcode code = ctisel::opcode_of<tiny, asked>;
