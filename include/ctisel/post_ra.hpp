// Short forms, peepholes and constant pools: the words that declare them. `finalize`, which applies
// them, comes with <ctisel/compile.hpp> and <ctisel/finalize.hpp>.
#pragma once

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow" // A user's global may have the name of any of our locals.

#include <ctisel/model/diagnostics.hpp> // First, since an error lists the way to it.

#include <ctisel/check/post_ra.hpp>
#include <ctisel/dsl.hpp>
#include <ctisel/dsl/post_ra.hpp>
#include <ctisel/model/short_encodings.hpp>

#pragma GCC diagnostic pop
