// Scheduling models: declaring them, and asking them questions.
#pragma once

#include <ctisel/ctisel.hpp>
#include <ctisel/dsl/sched.hpp>
#include <ctisel/select/processors.hpp>
#include <ctisel/select/rule_cycles.hpp>
