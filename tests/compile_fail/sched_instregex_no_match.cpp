// expect: ctisel[instregex-no-match]
// expect: MUL
#include "sched/one_instruction.hpp"

#ifdef MISTAKE
struct core
    : sched::processor<sched::write_res<WAlu>,
                       sched::instruction_timing<sched::timing<WAlu>, sched::matching<"MUL">>> {};
#else
struct core
    : sched::processor<sched::write_res<WAlu>,
                       sched::instruction_timing<sched::timing<WAlu>, sched::matching<"NE">>> {};
#endif
struct chip : target<NEG, core> {};
static_assert(ctisel::verify<chip>());
