// expect: ctisel[unused-valid-write]
// expect: WUnused
#include "sched/one_instruction.hpp"

struct WUnused : sched::write<> {};
#ifdef MISTAKE
struct RAcc : sched::read<sched::advance<1>, sched::valid_writes<WAlu, WUnused>> {};
#else
struct RAcc : sched::read<sched::advance<1>, sched::valid_writes<WAlu>> {};
#endif
struct MAC : unary<sched::timing<WAlu, RAcc>> {};
struct core : sched::processor<sched::write_res<WAlu>> {};
struct chip : target<MAC, core> {};
static_assert(ctisel::verify<chip>());
