// Declaring a target, verifying it, and selecting with it.
#pragma once

#include <ctisel/diagnostics/verify.hpp>
#include <ctisel/dsl.hpp>
#include <ctisel/model/identity.hpp>
#include <ctisel/model/immediates.hpp>
#include <ctisel/model/numbers.hpp>
#include <ctisel/select/dag.hpp>
#include <ctisel/select/info.hpp>
#include <ctisel/select/instruction_list.hpp>
#include <ctisel/select/rule_info.hpp>
#include <ctisel/select/select.hpp>
#include <ctisel/select/sink.hpp>
