// expect: ctisel[acquire-after-release]
// expect: Bus
#include "sched/one_instruction.hpp"

struct Bus : sched::resource<> {};
#ifdef MISTAKE
struct core
    : sched::processor<
          sched::write_res<WAlu, sched::uses<Bus>, sched::acquire_at<3>, sched::release_at<2>>> {};
#else
struct core
    : sched::processor<
          sched::write_res<WAlu, sched::uses<Bus>, sched::acquire_at<2>, sched::release_at<3>>> {};
#endif
struct chip : target<NEG, core> {};
static_assert(ctisel::verify<chip>());
