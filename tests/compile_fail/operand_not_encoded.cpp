// expect: ctisel[operand-not-encoded]
// expect: NOT
// expect: rs
#include "prelude.hpp"

#ifdef MISTAKE
struct NOT : instruction<pattern<set<rd, op::bit_not<rs>>>,
                         encoding<unit<8, field<7, 4, lit<9>>, field<3, 2, rd>, field<1, 0, rd>>>> {
};
#else
struct NOT : instruction<pattern<set<rd, op::bit_not<rs>>>,
                         encoding<unit<8, field<7, 4, lit<9>>, field<3, 2, rd>, field<1, 0, rs>>>> {
};
#endif

struct tiny : target<NOT> {};
static_assert(ctisel::verify<tiny>());
