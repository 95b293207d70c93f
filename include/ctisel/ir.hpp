// What a front end needs: the adaptor concepts and a ready-made IR. It is quick to compile.
#pragma once

#include <ctisel/ir/adaptor.hpp>
#include <ctisel/ir/dag.hpp>
