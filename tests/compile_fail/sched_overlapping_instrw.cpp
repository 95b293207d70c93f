// expect: ctisel[overlapping-instrw]
// expect: NEG
#include "sched/one_instruction.hpp"

using by_name = sched::instruction_timing<sched::timing<WAlu>, sched::matching<"N">>;
#ifdef MISTAKE
struct core : sched::processor<sched::write_res<WAlu>, by_name,
                               sched::instruction_timing<sched::timing<WAlu>, NEG>> {};
#else
struct core : sched::processor<sched::write_res<WAlu>, by_name> {};
#endif
struct chip : target<NEG, core> {};
static_assert(ctisel::verify<chip>());
