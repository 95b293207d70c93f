// Tests in the compiler of what rules compute. Unlike <ctisel/semantics.hpp>, it is freestanding.
#pragma once

#include <ctisel/dsl.hpp>
#include <ctisel/semantics/verify_semantics.hpp>
