// What a front end needs: the adaptor concepts and a ready-made IR. It is quick to compile.
#pragma once

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow" // A user's global may have the name of any of our locals.

#include <ctisel/model/diagnostics.hpp> // First, since an error lists the way to it.

#include <ctisel/ir/adaptor.hpp>
#include <ctisel/ir/dag.hpp>

#pragma GCC diagnostic pop
