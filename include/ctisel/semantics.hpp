// Checks of what rules compute: tests in the compiler or at run time, proofs, and interpreters.
#pragma once

#include <ctisel/diagnostics/verify_semantics.hpp>
#include <ctisel/dsl.hpp>
#include <ctisel/inspect/interpret_code.hpp>
#include <ctisel/inspect/interpret_ir.hpp>
#include <ctisel/inspect/prove_command.hpp>
