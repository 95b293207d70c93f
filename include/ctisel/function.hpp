// The function builder, which makes SSA form out of variables and labels. It needs no target, and
// is quick to compile.
#pragma once

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow" // A user's global may have the name of any of our locals.

#include <ctisel/model/diagnostics.hpp> // First, since an error lists the way to it.

#include <ctisel/ir.hpp>
#include <ctisel/ir/builder/function.hpp>
#include <ctisel/ir/print_ir.hpp>

#pragma GCC diagnostic pop
