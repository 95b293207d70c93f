// All that other units need in order to use the target. It names no target.
#pragma once

#include <ctisel/built_target.hpp>

extern const ctisel::built_target<ctisel::dag<>, ctisel::instruction_list<>,
                                  ctisel::matcher::compact, ctisel::allocator::quick,
                                  ctisel::encoder::compact, ctisel::with_printer>
    calculator;
