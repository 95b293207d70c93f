// Declaring a target, verifying it, and selecting with it.
#pragma once

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow" // A user's global may have the name of any of our locals.

#include <ctisel/model/diagnostics.hpp> // First, since an error lists the way to it.

#include <ctisel/check/instruction_info.hpp>
#include <ctisel/check/verify.hpp>
#include <ctisel/code/instruction_list.hpp>
#include <ctisel/code/sink.hpp>
#include <ctisel/dsl.hpp>
#include <ctisel/ir/dag.hpp>
#include <ctisel/model/guards.hpp>
#include <ctisel/model/identity.hpp>
#include <ctisel/model/numbers.hpp>
#include <ctisel/select/rule_info.hpp>
#include <ctisel/select/select.hpp>

#pragma GCC diagnostic pop
