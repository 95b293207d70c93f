// Negating the least value of a signed field leaves the field.
// expect: ctisel[immediate-overflow]
// expect: subtract_constant
// expect: ADDI
// expect: (prelude.hpp:17)
// expect: 2048
// expect: -2048
// in C++26: operand k of ADDI (prelude.hpp:17) cannot take 2048, which it gets when c is -2048;
#include "prelude.hpp"

#ifdef MISTAKE
using c = imm<"c", signed_bits<12>>;
#else
using c = imm<"c", range<-2047, 2048>>;
#endif

struct subtract_constant : rule<op::sub<rs, c>, emit<ADDI, rs, op::neg<c>>> {};
struct tiny : target<ADDI, subtract_constant> {};
static_assert(ctisel::verify<tiny>());
