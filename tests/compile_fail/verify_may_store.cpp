// expect: ctisel[verify-may-store]
// expect: store_word
// expect: NEG
#include "prelude.hpp"

struct SW : instruction<operands<rs, rt>, no_effects, may_store<>> {};

#ifdef MISTAKE
struct store_word : rule<op::store<rs, rs>, emit<NEG, rs>> {};
#else
struct store_word : rule<op::store<rs, rs>, emit<SW, rs, rs>> {};
#endif

struct tiny : target<NEG, SW, store_word> {};
static_assert(ctisel::verify<tiny>());
