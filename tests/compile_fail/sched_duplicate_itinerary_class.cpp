// expect: ctisel[duplicate-itinerary-class]
// expect: Shifts
#include "sched/one_instruction.hpp"

struct Shifts : sched::itinerary<> {};
struct SHL : unary<Shifts> {};
using mapping = sched::itinerary_timing<sched::timing<WAlu>, Shifts>;
#ifdef MISTAKE
struct core : sched::processor<sched::write_res<WAlu>, mapping, mapping> {};
#else
struct core : sched::processor<sched::write_res<WAlu>, mapping> {};
#endif
struct chip : target<SHL, core> {};
static_assert(ctisel::verify<chip>());
