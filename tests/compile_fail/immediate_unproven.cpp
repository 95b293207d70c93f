// Ranges cannot show that c - c is zero, and 2^32 values are too many to try.
// expect: ctisel[immediate-unproven]
// expect: odd_way
// expect: ADDI
#include "prelude.hpp"

#ifdef MISTAKE
using c = imm<"c">;
#else
using c = imm<"c", signed_bits<8>>;
#endif

struct odd_way : rule<op::sub<rs, c>, emit<ADDI, rs, op::sub<c, c>>> {};
struct tiny : target<ADDI, odd_way> {};
static_assert(ctisel::verify<tiny>());
