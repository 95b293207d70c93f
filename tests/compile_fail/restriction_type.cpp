// expect: ctisel[invalid-restriction]
// expect: lists f64
#include "check/small_core.hpp"

#ifdef MISTAKE
struct chip : target<LI, ADD, restricted_to<types<i32, f64>>> {};
#else
struct chip : target<LI, ADD, restricted_to<types<i32>>> {};
#endif
static_assert(ctisel::verify<chip>());
