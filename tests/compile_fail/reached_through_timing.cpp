// expect: ctisel[incomplete-model]
// expect: NEG
#include "prelude.hpp"

#include <ctisel/sched.hpp>

struct WAlu : sched::write<> {};
#ifdef MISTAKE
using described = sched::instruction_timing<sched::timing<WAlu>, sched::copy, ADDI>;
#else
using described = sched::instruction_timing<sched::timing<WAlu>, sched::copy, ADDI, NEG>;
#endif
struct core : sched::processor<sched::complete, sched::write_res<WAlu>, described> {};
struct chip : target<NEG, ADDI, core> {};

static_assert(ctisel::timing_of<chip, core, ADDI>.latency() == 1);
static_assert(ctisel::latency_between<chip, core, ADDI, "rd", NEG, "rs"> == 1);
constexpr ctisel::select_options options{.cycles = ctisel::rule_cycles<chip, core>};
static_assert(options.first_register == 0);
