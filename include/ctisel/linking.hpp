// A target's facts for linking: the words that declare them, and `object_format_of`.
#pragma once

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow" // A user's global may have the name of any of our locals.

#include <ctisel/model/diagnostics.hpp> // First, since an error lists the way to it.

#include <ctisel/convention.hpp>
#include <ctisel/emit/object_format_of.hpp>

#pragma GCC diagnostic pop
