// Expansions, the library of them, and the pass that applies them.
#pragma once

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow" // A user's global may have the name of any of our locals.

#include <ctisel/model/diagnostics.hpp> // First, since an error lists the way to it.

#include <ctisel/compile.hpp>
#include <ctisel/expansions.hpp>
#include <ctisel/legalize/claims.hpp>
#include <ctisel/legalize/legalize.hpp>
#include <ctisel/legalize/routine_ir.hpp>

#pragma GCC diagnostic pop
