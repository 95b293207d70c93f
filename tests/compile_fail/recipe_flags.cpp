// expect: ctisel[recipe-flags]
// expect: OR
#include <ctisel/backend.hpp>
using namespace ctisel::dsl;

struct GPR : register_class<holds<i32>, registers<"a", "b">> {};
struct carry : flag<> {};
using rd = out<"rd", GPR>;
using rs = in<"rs", GPR>;
struct MOVE : instruction<operands<rd, rs>, assembly<"move $rd, $rs">, no_effects> {};
struct OR : instruction<operands<rd, rs>, assembly<"or $rd, $rs">, no_effects, clobbers<carry>> {};
#ifdef MISTAKE
struct calls : convention<to_copy<GPR, emit<OR, arg<0>, arg<1>>>> {};
#else
struct calls : convention<to_copy<GPR, emit<MOVE, arg<0>, arg<1>>>> {};
#endif
struct tiny : target<instructions<MOVE, OR>, calls> {};
static_assert(ctisel::convention_of<tiny>.stack_word == 1);
