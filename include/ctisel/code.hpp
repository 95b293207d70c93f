// Machine code as plain data, with the options and results of the passes that make it. A unit that
// only passes these along needs none of the passes, and is quick to compile.
#pragma once

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow" // A user's global may have the name of any of our locals.

#include <ctisel/model/diagnostics.hpp> // First, since an error lists the way to it.

#include <ctisel/code/frame_event.hpp>
#include <ctisel/code/instruction_list.hpp>
#include <ctisel/code/sink.hpp>
#include <ctisel/emit/encoded.hpp>
#include <ctisel/emit/relocation.hpp>
#include <ctisel/model/convention_tables.hpp>
#include <ctisel/regalloc/allocation.hpp>
#include <ctisel/sched/scheduling.hpp>
#include <ctisel/select/selection.hpp>

#pragma GCC diagnostic pop
