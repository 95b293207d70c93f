// A path that release 0.1 offered.
#include <ctisel/targets/riscv/pairs.hpp>
