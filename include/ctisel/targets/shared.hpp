// Words that the bundled targets share, and that your own target may use. See docs/targets.md.
#pragma once

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow" // A user's global may have the name of any of our locals.

#include <ctisel/targets/shared/booleans.hpp>
#include <ctisel/targets/shared/byte_swaps.hpp>
#include <ctisel/targets/shared/coverage.hpp>
#include <ctisel/targets/shared/words.hpp>

#pragma GCC diagnostic pop
