// expect: ctisel[duplicate-encoding]
// expect: NOT
// expect: CLZ
#include "prelude.hpp"

template <unsigned Code>
using unary = encoding<unit<8, field<7, 4, lit<Code>>, field<3, 2, rd>, field<1, 0, rs>>>;
struct NOT : instruction<pattern<set<rd, op::bit_not<rs>>>, unary<9>> {};

#ifdef MISTAKE
struct CLZ : instruction<pattern<set<rd, op::clz<rs>>>, unary<9>> {};
#else
struct CLZ : instruction<pattern<set<rd, op::clz<rs>>>, unary<10>> {};
#endif

struct tiny : target<NOT, CLZ> {};
static_assert(ctisel::verify<tiny>());
