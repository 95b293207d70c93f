// Tests in the compiler of what rules compute. Unlike <ctisel/semantics.hpp>, it is freestanding.
#pragma once

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow" // A user's global may have the name of any of our locals.

#include <ctisel/model/diagnostics.hpp> // First, since an error lists the way to it.

#include <ctisel/dsl.hpp>
#include <ctisel/semantics/verify_semantics.hpp>

#pragma GCC diagnostic pop
