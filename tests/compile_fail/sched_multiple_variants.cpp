// expect: ctisel[multiple-variants]
// expect: WAlu
#include "sched/one_instruction.hpp"

struct WFast : sched::write<sched::latency<1>> {};
struct WFirst : sched::write_variant<sched::otherwise<WFast>> {};
struct WSecond : sched::write_variant<sched::otherwise<WFast>> {};
#ifdef MISTAKE
struct core : sched::processor<WFast, sched::alias<WAlu, WFirst>, sched::alias<WAlu, WSecond>> {};
#else
struct core : sched::processor<WFast, sched::alias<WAlu, WFirst>> {};
#endif
struct chip : target<NEG, core> {};
static_assert(ctisel::verify<chip>());
