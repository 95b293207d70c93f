// `compile`, which takes the function builder or any other IR to machine code in one call.
#pragma once

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow" // A user's global may have the name of any of our locals.

#include <ctisel/model/diagnostics.hpp> // First, since an error lists the way to it.

#include <ctisel/backend.hpp>
#include <ctisel/compile/built_compiler.hpp>
#include <ctisel/compile/compile.hpp>
#include <ctisel/compile/describe.hpp>
#include <ctisel/ctisel.hpp>
#include <ctisel/function.hpp>

#pragma GCC diagnostic pop
