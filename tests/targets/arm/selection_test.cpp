// What small functions compile to.
#include "harness/catch.hpp"
