// Runs code that is already compiled, or that a target from another unit compiles. It needs Linux,
// and has no target and no pass. See docs/jit.md.
#pragma once

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow" // A user's global may have the name of any of our locals.

#include <ctisel/model/diagnostics.hpp> // First, since an error lists the way to it.

#include <ctisel/built_target.hpp>
#include <ctisel/jit/code_module.hpp>
#include <ctisel/jit/compiling_jit.hpp>

#pragma GCC diagnostic pop
