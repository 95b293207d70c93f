// expect: ctisel[undefined-model]
// expect: orphan
#include "sched/one_instruction.hpp"

struct orphan : sched::model<sched::write_res<WAlu>> {};
#ifdef MISTAKE
struct core : sched::processor<sched::write_res<WAlu>> {};
#else
struct core : sched::processor<orphan> {};
#endif
struct chip : target<NEG, orphan, core> {};
static_assert(ctisel::verify<chip>());
