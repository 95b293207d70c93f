// expect: ctisel[feature-conflict]
// expect: tiny
// expect: small
#include "prelude.hpp"

struct large : feature<> {};
struct small : feature<excludes<large>> {};

#ifdef MISTAKE
struct tiny : target<NEG, enables<small, large>> {};
#else
struct tiny : target<NEG, enables<small>> {};
#endif

static_assert(ctisel::verify<tiny>());
