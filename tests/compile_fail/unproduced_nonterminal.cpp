// expect: ctisel[unproduced-nonterminal]
// expect: LOAD
// expect: address
#include "check/small_core.hpp"

struct address : nonterminal<holds<i32>> {};
struct indirect : form<address, pattern<ra>> {};
struct LOAD : instruction<pattern<set<rd, op::load<in<"at", address>>>>> {};
#ifdef MISTAKE
struct chip : target<LOAD> {};
#else
struct chip : target<LOAD, indirect> {};
#endif
static_assert(ctisel::verify<chip>());
