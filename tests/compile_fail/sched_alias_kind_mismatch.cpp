// expect: ctisel[alias-kind-mismatch]
// expect: Own
#include "sched/one_instruction.hpp"

#ifdef MISTAKE
struct Own : sched::read<sched::advance<1>> {};
#else
struct Own : sched::write<sched::latency<1>> {};
#endif
struct core : sched::processor<Own, sched::alias<WAlu, Own>> {};
struct chip : target<NEG, core> {};
static_assert(ctisel::verify<chip>());
