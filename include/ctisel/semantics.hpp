// Checks of what rules compute: tests in the compiler or at run time, proofs, and interpreters.
#pragma once

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow" // A user's global may have the name of any of our locals.

#include <ctisel/model/diagnostics.hpp> // First, since an error lists the way to it.

#include <ctisel/semantics/interpret/interpret_code.hpp>
#include <ctisel/semantics/interpret/interpret_ir.hpp>
#include <ctisel/semantics/prove/prove_command.hpp>
#include <ctisel/verify_semantics.hpp>

#pragma GCC diagnostic pop
