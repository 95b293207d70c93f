// expect: ctisel[incomplete-model]
// expect: NOT
#include "sched/one_instruction.hpp"

struct core : sched::processor<sched::complete, sched::write_res<WAlu>,
                               sched::instruction_timing<sched::timing<WAlu>, sched::copy>> {};
#ifdef MISTAKE
struct NOT : unary<> {};
#else
struct NOT : unary<sched::timing<WAlu>> {};
#endif
struct chip : target<NOT, core> {};
static_assert(ctisel::verify<chip>());
