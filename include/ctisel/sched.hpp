// Scheduling models: declaring them, and asking them questions.
#pragma once

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow" // A user's global may have the name of any of our locals.

#include <ctisel/model/diagnostics.hpp> // First, since an error lists the way to it.

#include <ctisel/ctisel.hpp>
#include <ctisel/dsl/sched.hpp>
#include <ctisel/sched/processors.hpp>
#include <ctisel/sched/rule_cycles.hpp>

#pragma GCC diagnostic pop
