// expect: ctisel[multiple-units-for-kind]
// expect: Shifters
#include "sched/one_instruction.hpp"

struct Alu : sched::resource_kind<> {};
struct Adders : sched::resource<sched::of_kind<Alu>> {};
struct Shifters : sched::resource<sched::of_kind<Alu>> {};
#ifdef MISTAKE
struct core : sched::processor<Adders, Shifters, sched::write_res<WAlu, sched::uses<Alu>>> {};
#else
struct core : sched::processor<Adders, sched::write_res<WAlu, sched::uses<Alu>>> {};
#endif
struct chip : target<NEG, core> {};
static_assert(ctisel::verify<chip>());
