// Calling conventions: the words that declare one, and its tables.
#pragma once

#include <ctisel/check/convention_of.hpp>
#include <ctisel/ctisel.hpp>
