// Expansions and their library, for a target that adopts some as rules. It has no pass.
#pragma once

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow" // A user's global may have the name of any of our locals.

#include <ctisel/model/diagnostics.hpp> // First, since an error lists the way to it.

#include <ctisel/legalize/adoption/adopt.hpp>
#include <ctisel/legalize/library/library.hpp>
#include <ctisel/legalize/routine_of.hpp>

#pragma GCC diagnostic pop
