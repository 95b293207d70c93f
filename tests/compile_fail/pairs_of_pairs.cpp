// expect: ctisel[invalid-register-class]
// expect: QUAD
// expect: expansions
// expect: nest
#include "prelude.hpp"

struct BYTE : register_class<holds<i8>, registers<"r0", "r1", "r2", "r3">> {};
struct PAIR : register_class<holds<i16>, pairs_of<BYTE>> {};
#ifdef MISTAKE
struct QUAD : register_class<holds<i32>, pairs_of<PAIR>> {};
struct narrow : rule<op::trunc<i16, in<"x", QUAD>>, yield<PAIR, low<in<"x", QUAD>>>> {};
#else
struct narrow : rule<op::trunc<i8, in<"x", PAIR>>, yield<BYTE, low<in<"x", PAIR>>>> {};
#endif
struct chip : target<narrow> {};
static_assert(ctisel::verify<chip>());
