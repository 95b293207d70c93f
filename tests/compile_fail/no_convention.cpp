// expect: ctisel[no-convention]
// expect: tiny
#include <ctisel/backend.hpp>
using namespace ctisel::dsl;

struct GPR : register_class<holds<i32>, registers<"a", "b">> {};
using rd = out<"rd", GPR>;
using rs = in<"rs", GPR>;
struct MOVE : instruction<operands<rd, rs>, assembly<"move $rd, $rs">, no_effects> {};

#ifdef MISTAKE
struct tiny : target<instructions<MOVE>> {};
#else
struct calls : convention<to_copy<GPR, emit<MOVE, arg<0>, arg<1>>>> {};
struct tiny : target<instructions<MOVE>, calls> {};
#endif

static_assert(ctisel::convention_of<tiny>.stack_word == 1);
