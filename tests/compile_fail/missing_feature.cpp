// expect: ctisel[missing-feature]
// expect: square
// expect: MUL
// expect: has_mul
#include "prelude.hpp"

struct has_mul : feature<> {};
struct MUL : instruction<pattern<set<rd, op::mul<rs, rt>>>, needs<has_mul>> {};

#ifdef MISTAKE
struct square : rule<op::mul<rs, rs>, emit<MUL, rs, rs>> {};
#else
struct square : rule<op::mul<rs, rs>, emit<MUL, rs, rs>, needs<has_mul>> {};
#endif

struct tiny : target<MUL, square> {};
static_assert(ctisel::verify<tiny>());
