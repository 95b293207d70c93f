// Relocatable ELF files from compiled functions. It needs a hosted library, and has no target and
// no pass. See docs/objects.md.
#pragma once

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow" // A user's global may have the name of any of our locals.

#include <ctisel/model/diagnostics.hpp> // First, since an error lists the way to it.

#include <ctisel/compile/describe.hpp>
#include <ctisel/object/object_file.hpp>

#pragma GCC diagnostic pop
