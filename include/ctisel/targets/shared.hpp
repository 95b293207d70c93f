// Words that the bundled targets share, and that your own target may use. See docs/targets.md.
#pragma once

#include <ctisel/targets/shared/booleans.hpp>
#include <ctisel/targets/shared/byte_swaps.hpp>
#include <ctisel/targets/shared/coverage.hpp>
#include <ctisel/targets/shared/words.hpp>
