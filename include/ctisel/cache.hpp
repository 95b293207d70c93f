// Selecting with a cache.
#pragma once

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow" // A user's global may have the name of any of our locals.

#include <ctisel/model/diagnostics.hpp> // First, since an error lists the way to it.

#include <ctisel/ctisel.hpp>
#include <ctisel/select/cache/cached_select.hpp>

#pragma GCC diagnostic pop
