// expect: ctisel[uncovered]
// expect: mul:i32(i32,
// expect: without
// expect: has_mul
#include "check/small_core.hpp"

struct has_mul : feature<> {};
struct MUL : instruction<pattern<set<rd, op::mul<ra, rb>>>, needs<has_mul>> {};
using products = legal<operations<op::mul>, types<i32>>;
#ifdef MISTAKE
struct chip : target<MUL, products> {};
#else
struct chip : target<MUL, products, enables<has_mul>> {};
#endif
static_assert(ctisel::verify<chip>());
