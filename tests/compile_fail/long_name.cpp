// expect: ctisel[type-contradiction]
// expect: A_NAME_THAT_GOES_ON_FOR_MORE_THAN_36
// expect: _LETTERS_AND_THEN_ENDS
// in C++26: A_NAME_THAT_GOES_ON_FOR_MORE_THAN_36_LETTERS_AND_THEN_ENDS (long_name.cpp:
#include "prelude.hpp"

#ifdef MISTAKE
struct A_NAME_THAT_GOES_ON_FOR_MORE_THAN_36_LETTERS_AND_THEN_ENDS
    : instruction<pattern<set<rd, op::fadd<rs, rt>>>> {};
#else
struct A_NAME_THAT_GOES_ON_FOR_MORE_THAN_36_LETTERS_AND_THEN_ENDS
    : instruction<pattern<set<rd, op::add<rs, rt>>>> {};
#endif

struct tiny : target<A_NAME_THAT_GOES_ON_FOR_MORE_THAN_36_LETTERS_AND_THEN_ENDS> {};
static_assert(ctisel::verify<tiny>());
