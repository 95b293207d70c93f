// expect: ctisel[duplicate-writeres]
// expect: WAlu
#include "sched/one_instruction.hpp"

#ifdef MISTAKE
struct core : sched::processor<sched::write_res<WAlu>, sched::write_res<WAlu, sched::latency<2>>> {
};
#else
struct core : sched::processor<sched::write_res<WAlu, sched::latency<2>>> {};
#endif
struct chip : target<NEG, core> {};
static_assert(ctisel::verify<chip>());
