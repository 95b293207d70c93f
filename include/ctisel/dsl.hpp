// Everything needed to declare a target.
#pragma once

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow" // A user's global may have the name of any of our locals.

#include <ctisel/dsl/attributes.hpp>
#include <ctisel/dsl/encoding.hpp>
#include <ctisel/dsl/features.hpp>
#include <ctisel/dsl/instruction.hpp>
#include <ctisel/dsl/operands.hpp>
#include <ctisel/dsl/operation.hpp>
#include <ctisel/dsl/operations.hpp>
#include <ctisel/dsl/patterns.hpp>
#include <ctisel/dsl/registers.hpp>
#include <ctisel/dsl/rule.hpp>
#include <ctisel/dsl/tablegen.hpp>
#include <ctisel/dsl/target.hpp>
#include <ctisel/dsl/value_types.hpp>

#pragma GCC diagnostic pop
