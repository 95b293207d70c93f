// expect: ctisel[convention-alignment]
// expect: calls
#include "prelude.hpp"

#include <ctisel/convention.hpp>

#ifdef MISTAKE
struct calls : convention<stack_alignment<12>> {};
#else
struct calls : convention<stack_alignment<16>> {};
#endif

struct tiny : target<NEG, calls> {};
const auto& used = ctisel::convention_of<tiny>;
