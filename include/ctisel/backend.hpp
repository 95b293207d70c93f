// The optional back end: what turns selected instructions into machine code.
#pragma once

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow" // A user's global may have the name of any of our locals.

#include <ctisel/model/diagnostics.hpp> // First, since an error lists the way to it.

#include <ctisel/convention.hpp>
#include <ctisel/emit/encode.hpp>
#include <ctisel/emit/encoding_sink.hpp>
#include <ctisel/emit/printer.hpp>
#include <ctisel/regalloc/allocate.hpp>
#include <ctisel/sched/estimate.hpp>
#include <ctisel/sched/schedule.hpp>
#include <ctisel/support/arena.hpp>

#pragma GCC diagnostic pop
