// `extends` does not pass `already_verified` on.
// expect: ctisel[immediate-overflow]
// expect: subtract_constant
#include "prelude.hpp"

#ifdef MISTAKE
using c = imm<"c", signed_bits<12>>;
#else
using c = imm<"c", range<-2047, 2048>>;
#endif

struct base : target<edition<2>, ADDI, already_verified> {};
struct subtract_constant : rule<op::sub<rs, c>, emit<ADDI, rs, op::neg<c>>> {};
struct tiny : target<edition<2>, extends<base>, subtract_constant> {};

ctisel::selection run(const ctisel::dag<>& ir, ctisel::instruction_list<>& code) {
    return ctisel::select<tiny>(ir, code);
}
