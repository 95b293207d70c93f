// expect: ctisel[no-units-for-kind]
// expect: Alu
#include "sched/one_instruction.hpp"

struct Alu : sched::resource_kind<> {};
struct Adders : sched::resource<sched::of_kind<Alu>> {};
#ifdef MISTAKE
struct core : sched::processor<sched::write_res<WAlu, sched::uses<Alu>>> {};
#else
struct core : sched::processor<Adders, sched::write_res<WAlu, sched::uses<Alu>>> {};
#endif
struct chip : target<NEG, core> {};
static_assert(ctisel::verify<chip>());
