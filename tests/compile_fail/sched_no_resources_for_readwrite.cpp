// expect: ctisel[no-resources-for-readwrite]
// expect: WAlu
#include "sched/one_instruction.hpp"

struct WMul : sched::write<> {};
#ifdef MISTAKE
struct core : sched::processor<sched::write_res<WMul>> {};
#else
struct core : sched::processor<sched::write_res<WMul>, sched::write_res<WAlu>> {};
#endif
struct chip : target<NEG, core> {};
static_assert(ctisel::verify<chip>());
