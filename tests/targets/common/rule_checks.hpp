// The shared cases' checks of a target's rules. They need only what `describe_rules` gives.
#pragma once

#include "targets/common/subject.hpp"

namespace harness {

/// Shows the first few, if there are any.
void check_none(const std::vector<std::string>& faults);

/// Every rule must win in some function, whose code must compute what its IR does.
void fire_rules(const subject& tested, std::size_t hits_for_each);

/// Every rule must pass its tests.
void test_rules(const subject& tested);

} // namespace harness
