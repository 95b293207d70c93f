// expect: ctisel[missing-sched-model]
// expect: WDiv
#include "sched/one_instruction.hpp"

struct WDiv : sched::write<sched::latency<20>> {};
struct DIV : unary<sched::timing<WDiv>> {};
#ifdef MISTAKE
struct core : sched::processor<sched::write_res<WAlu>> {};
#else
struct core : sched::processor<sched::write_res<WAlu>, WDiv> {};
#endif
struct chip : target<DIV, core> {};
static_assert(ctisel::verify<chip>());
