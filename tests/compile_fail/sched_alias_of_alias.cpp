// expect: ctisel[alias-of-alias]
// expect: WSlow
#include "sched/one_instruction.hpp"

struct WFast : sched::write<sched::latency<1>> {};
struct WSlow : sched::write<sched::latency<2>> {};
#ifdef MISTAKE
struct core
    : sched::processor<WFast, WSlow, sched::alias<WAlu, WSlow>, sched::alias<WSlow, WFast>> {};
#else
struct core : sched::processor<WFast, WSlow, sched::alias<WAlu, WFast>> {};
#endif
struct chip : target<NEG, core> {};
static_assert(ctisel::verify<chip>());
