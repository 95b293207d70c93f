// expect: ctisel[invalid-expansion]
// expect: by_shifting
#include <ctisel/legalize.hpp>

#include "prelude.hpp"

using expand::x, expand::k;
using is_two = where<op::eq<k, lit<2>>>;

#ifdef MISTAKE
struct by_shifting : expansion<op::mul<x, imm<"k", range<2, 2>>>, op::shl<x, lit<1>>> {};
#else
struct by_shifting : expansion<op::mul<x, k>, op::shl<x, lit<1>>, is_two> {};
#endif
struct chip : target<NEG, by_shifting> {};
static_assert(ctisel::verify<chip>());
