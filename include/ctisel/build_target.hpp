// For the one unit that builds a target for others: `built_from`.
#pragma once

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow" // A user's global may have the name of any of our locals.

#include <ctisel/model/diagnostics.hpp> // First, since an error lists the way to it.

#include <ctisel/built_target.hpp>
#include <ctisel/compile.hpp>
#include <ctisel/compile/built_from.hpp>

#pragma GCC diagnostic pop
