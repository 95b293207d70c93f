// expect: ctisel[wrong-value]
// expect: by_inverting:i8
#include <ctisel/legalize.hpp>

#include "prelude.hpp"

using expand::x;

#ifdef MISTAKE
struct by_inverting : expansion<op::neg<x>, op::bit_not<x>> {};
#else
struct by_inverting : expansion<op::neg<x>, op::add<op::bit_not<x>, lit<1>>> {};
#endif
struct chip : target<NEG, by_inverting> {};
static_assert(ctisel::verify_semantics<chip>());
