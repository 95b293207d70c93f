// The bundled target for this machine, which one unit builds for all that include this.
#pragma once

#include <ctisel/built_target.hpp>

extern const ctisel::built_compiler<> host_compiler;
