// expect: ctisel[operand-without-timing]
// expect: next
#include "sched/one_instruction.hpp"

#ifdef MISTAKE
using by_name = sched::timing<sched::on<"value", WAlu>>;
#else
using by_name = sched::timing<sched::on<"value", WAlu>, sched::on<"next", WAlu>>;
#endif
struct LD_INC : instruction<operands<out<"next", GPR>, out<"value", GPR>>,
                            assembly<"ld $value, $next">, no_effects, by_name> {};
struct core : sched::processor<sched::write_res<WAlu>> {};
struct chip : target<LD_INC, core> {};
static_assert(ctisel::verify<chip>());
