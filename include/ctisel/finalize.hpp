// `finalize`, for a program that calls the passes itself.
#pragma once

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow" // A user's global may have the name of any of our locals.

#include <ctisel/model/diagnostics.hpp> // First, since an error lists the way to it.

#include <ctisel/backend.hpp>
#include <ctisel/post_ra.hpp>
#include <ctisel/post_ra/finalize.hpp>

#pragma GCC diagnostic pop
