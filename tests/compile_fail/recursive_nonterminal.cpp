// expect: ctisel[recursive-nonterminal]
// expect: displaced
// expect: address
#include "prelude.hpp"

struct address : nonterminal<holds<i32>> {};
struct plain : form<address, pattern<rs>> {};

#ifdef MISTAKE
struct displaced : form<address, pattern<op::add<in<"a", address>, k12>>> {};
#else
struct displaced : form<address, pattern<op::add<rs, k12>>> {};
#endif

struct tiny : target<plain, displaced> {};
static_assert(ctisel::verify<tiny>());
