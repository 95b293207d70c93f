// The optional back end: what turns selected instructions into machine code.
#pragma once

#include <ctisel/backend/allocate.hpp>
#include <ctisel/backend/arena.hpp>
#include <ctisel/backend/encode.hpp>
#include <ctisel/backend/estimate.hpp>
#include <ctisel/backend/printer.hpp>
#include <ctisel/backend/schedule.hpp>
