// expect: ctisel[invalid-peephole]
// expect: twice
#include "prelude.hpp"
#include <ctisel/post_ra.hpp>

#ifdef MISTAKE
using source = rt;
#else
using source = rs;
#endif

struct twice : post_ra::peephole<post_ra::replaces<emit<NEG, rd, rs>, emit<NEG, rd, rd>>,
                                 emit<ADDI, rd, source, lit<0>>> {};
struct chip : target<NEG, ADDI, twice> {};
static_assert(ctisel::verify<chip>());
