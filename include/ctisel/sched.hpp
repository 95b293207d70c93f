// Scheduling models: declaring them, and asking them questions.
#pragma once

#include <ctisel/ctisel.hpp>
#include <ctisel/dsl/sched.hpp>
#include <ctisel/sched/processors.hpp>
#include <ctisel/sched/rule_cycles.hpp>
