// expect: ctisel[fragment-operand-count]
// expect: DOUBLE
// expect: twice
#include "prelude.hpp"

template <class...>
struct twice : fragment<op::shl<arg<0>, lit<1>>> {};

#ifdef MISTAKE
struct DOUBLE : instruction<pattern<set<rd, twice<rs, rt>>>> {};
#else
struct DOUBLE : instruction<pattern<set<rd, twice<rs>>>> {};
#endif

struct tiny : target<DOUBLE> {};
static_assert(ctisel::verify<tiny>());
