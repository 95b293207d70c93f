// expect: ctisel[recipe-operands]
// expect: MOVE
#include <ctisel/backend.hpp>
using namespace ctisel::dsl;

struct GPR : register_class<holds<i32>, registers<"a", "b">> {};
using rd = out<"rd", GPR>;
using rs = in<"rs", GPR>;
struct MOVE : instruction<operands<rd, rs>, assembly<"move $rd, $rs">, no_effects> {};

#ifdef MISTAKE
struct calls : convention<to_copy<GPR, emit<MOVE, arg<1>>>> {};
#else
struct calls : convention<to_copy<GPR, emit<MOVE, arg<0>, arg<1>>>> {};
#endif
struct tiny : target<instructions<MOVE>, calls> {};
static_assert(ctisel::convention_of<tiny>.stack_word == 1);
