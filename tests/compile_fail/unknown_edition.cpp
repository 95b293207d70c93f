// expect: ctisel[unknown-edition]
// expect: chip
#include "prelude.hpp"

#ifdef MISTAKE
struct chip : target<edition<3>> {};
#else
struct chip : target<edition<2>> {};
#endif

static_assert(ctisel::verify<chip>());
