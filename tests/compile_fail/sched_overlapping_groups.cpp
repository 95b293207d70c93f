// expect: ctisel[overlapping-groups]
// expect: P12
#include "sched/one_instruction.hpp"

struct P0 : sched::resource<> {};
struct P1 : sched::resource<> {};
struct P2 : sched::resource<> {};
struct P01 : sched::resource_group<P0, P1> {};
struct P12 : sched::resource_group<P1, P2> {};
struct P012 : sched::resource_group<P0, P1, P2> {};
#ifdef MISTAKE
struct core : sched::processor<P01, P12, sched::write_res<WAlu>> {};
#else
struct core : sched::processor<P01, P12, P012, sched::write_res<WAlu>> {};
#endif
struct chip : target<NEG, core> {};
static_assert(ctisel::verify<chip>());
