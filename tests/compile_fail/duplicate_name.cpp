// expect: ctisel[duplicate-name]
// expect: NEG
// expect: (prelude.hpp:16)
// expect: (duplicate_name.cpp:8)
#include "prelude.hpp"

#ifdef MISTAKE
struct NOT : instruction<name<"NEG">, pattern<set<rd, op::bit_not<rs>>>> {};
#else
struct NOT : instruction<name<"NOT">, pattern<set<rd, op::bit_not<rs>>>> {};
#endif

struct tiny : target<NEG, NOT> {};
static_assert(ctisel::verify<tiny>());
