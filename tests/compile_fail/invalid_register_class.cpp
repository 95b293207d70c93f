// expect: ctisel[invalid-register-class]
// expect: LOW
// expect: number
#include "prelude.hpp"

#ifdef MISTAKE
struct LOW : register_class<holds<i8>, registers<"b0", "b1">, numbered<0>> {};
#else
struct LOW : register_class<holds<i8>, registers<"b0", "b1">, numbered<0, 1>> {};
#endif

struct tiny : target<LOW> {};
static_assert(ctisel::verify<tiny>());
