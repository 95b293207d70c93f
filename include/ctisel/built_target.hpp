// A target that another unit has built. This header has no target and no pass, so a unit that only
// uses one is quick to compile.
#pragma once

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow" // A user's global may have the name of any of our locals.

#include <ctisel/model/diagnostics.hpp> // First, since an error lists the way to it.

#include <ctisel/code.hpp>
#include <ctisel/compile/built_compiler.hpp>
#include <ctisel/compile/built_target.hpp>
#include <ctisel/compile/describe.hpp>
#include <ctisel/function.hpp>

#pragma GCC diagnostic pop
