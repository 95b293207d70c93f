// Calling conventions: the words that declare one, and its tables.
#pragma once

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow" // A user's global may have the name of any of our locals.

#include <ctisel/model/diagnostics.hpp> // First, since an error lists the way to it.

#include <ctisel/check/convention_of.hpp>
#include <ctisel/ctisel.hpp>

#pragma GCC diagnostic pop
