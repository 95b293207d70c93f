// expect: ctisel[no-convention]
// expect: tiny
#include "prelude.hpp"

#include <ctisel/compile.hpp>

struct ADD : instruction<pattern<set<rd, op::add<rs, rt>>>> {};
struct SP : register_class<holds<i32>, registers<"stack">, reserved<"stack">> {};
struct calls : convention<stack_pointer<"stack">> {};

#ifdef MISTAKE
struct tiny : target<ADD, SP> {};
#else
struct tiny : target<ADD, SP, calls> {};
#endif

ctisel::owned_code generate(ctisel::function& f) { return ctisel::compile<tiny>(f); }
