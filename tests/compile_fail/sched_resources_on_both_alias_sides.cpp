// expect: ctisel[resources-on-both-alias-sides]
// expect: RLate
#include "sched/one_instruction.hpp"

struct RIn : sched::read<> {};
struct RLate : sched::read<> {};
struct NOT : unary<sched::timing<WAlu, RIn>> {};
using members = group<sched::write_res<WAlu>, sched::alias<RIn, RLate>,
                      sched::read_advance<RLate, sched::advance<2>>>;
#ifdef MISTAKE
struct core : sched::processor<members, sched::read_advance<RIn>> {};
#else
struct core : sched::processor<members> {};
#endif
struct chip : target<NOT, core> {};
static_assert(ctisel::verify<chip>());
