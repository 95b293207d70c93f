// expect: ctisel[release-cycles-length]
// expect: WAlu
#include "sched/one_instruction.hpp"

struct P0 : sched::resource<> {};
struct P1 : sched::resource<> {};
#ifdef MISTAKE
struct core : sched::processor<sched::write_res<WAlu, sched::uses<P0, P1>, sched::release_at<10>>> {
};
#else
struct core
    : sched::processor<sched::write_res<WAlu, sched::uses<P0, P1>, sched::release_at<1, 10>>> {};
#endif
struct chip : target<NEG, core> {};
static_assert(ctisel::verify<chip>());
