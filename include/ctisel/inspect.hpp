// Looking inside a target and a selection. It needs a hosted standard library.
#pragma once

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow" // A user's global may have the name of any of our locals.

#include <ctisel/model/diagnostics.hpp> // First, since an error lists the way to it.

#include <ctisel/inspect/cover_graph.hpp>
#include <ctisel/inspect/dump.hpp>
#include <ctisel/inspect/explain_node.hpp>
#include <ctisel/inspect/plan.hpp>
#include <ctisel/inspect/reflect.hpp>
#include <ctisel/inspect/tree_graph.hpp>
#include <ctisel/sched.hpp>

#pragma GCC diagnostic pop
