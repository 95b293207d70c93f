// The target itself, which only the unit that builds it includes.
#pragma once

#include <ctisel/targets/x86_64.hpp>

using namespace ctisel::dsl;

struct calculator_machine
    : target<edition<2>, extends<ctisel::x86_64::machine>,
             restricted_to<operations<op::add, op::sub, op::mul, op::ret>, types<i32>>> {};
