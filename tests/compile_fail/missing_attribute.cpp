// expect: ctisel[missing-attribute]
// expect: NOT
// expect: register_class
#include "prelude.hpp"

#ifdef MISTAKE
struct NOT : instruction<pattern<set<rd, op::bit_not<in<"rs">>>>> {};
#else
struct NOT : instruction<pattern<set<rd, op::bit_not<in<"rs", GPR>>>>> {};
#endif

struct tiny : target<NOT> {};
static_assert(ctisel::verify<tiny>());
