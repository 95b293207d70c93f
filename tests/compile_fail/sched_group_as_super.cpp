// expect: ctisel[group-as-super]
// expect: Divider
#include "sched/one_instruction.hpp"

struct P0 : sched::resource<> {};
struct P1 : sched::resource<> {};
struct P01 : sched::resource_group<P0, P1> {};
#ifdef MISTAKE
struct Divider : sched::resource<sched::super<P01>> {};
#else
struct Divider : sched::resource<sched::super<P0>> {};
#endif
struct core : sched::processor<P01, sched::write_res<WAlu, sched::uses<Divider>>> {};
struct chip : target<NEG, core> {};
static_assert(ctisel::verify<chip>());
