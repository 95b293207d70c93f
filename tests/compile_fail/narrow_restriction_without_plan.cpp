// Only the plan can say which rules a narrow type needs.
// expect: ctisel[no-expansion]
// expect: <ctisel/legalize.hpp>
#include "check/small_core.hpp"

struct whole : target<LI, ADD, legalized_by_compile> {};
#ifdef MISTAKE
struct chip : target<extends<whole>, restricted_to<types<i8, i32>>> {};
#else
struct chip : target<extends<whole>, restricted_to<types<i32>>> {};
#endif
static_assert(ctisel::verify<chip>());
