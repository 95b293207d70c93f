// expect: ctisel[verify-may-load]
// expect: load_word
// expect: NEG
#include "prelude.hpp"

struct LW : instruction<operands<rd, rs>, no_effects, may_load<>> {};

#ifdef MISTAKE
struct load_word : rule<op::load<i32, rs>, emit<NEG, rs>> {};
#else
struct load_word : rule<op::load<i32, rs>, emit<LW, rs>> {};
#endif

struct tiny : target<NEG, LW, load_word> {};
static_assert(ctisel::verify<tiny>());
