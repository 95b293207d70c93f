// The comparison gives an i1, which the restriction leaves out.
// expect: ctisel[invalid-restriction]
// expect: lists slt
#include "check/small_core.hpp"

struct TRUTH : register_class<holds<i1>, registers<"p0">> {};
struct SLT : instruction<pattern<set<out<"p", TRUTH>, op::slt<ra, rb>>>> {};
struct whole : target<LI, ADD, SLT> {};
#ifdef MISTAKE
struct chip : target<extends<whole>, restricted_to<operations<op::slt>, types<i32>>> {};
#else
struct chip : target<extends<whole>, restricted_to<operations<op::slt>, types<i1, i32>>> {};
#endif
static_assert(ctisel::verify<chip>());
