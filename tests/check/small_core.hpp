// What the tests of conflicts and coverage add their own rules to.
#pragma once

#include <ctisel/ctisel.hpp>

using namespace ctisel::dsl; // NOLINT(google-global-names-in-headers): a target's own prologue.

struct GPR : register_class<holds<i32>, registers<"r0", "r1", "r2">, default_class> {};
using rd = out<"rd", GPR>;
using ra = in<"ra", GPR>;
using rb = in<"rb", GPR>;

struct LI : instruction<assembly<"li $rd, $k">, pattern<set<rd, imm<"k">>>> {};
struct ADD : instruction<assembly<"add $rd, $ra, $rb">, pattern<set<rd, op::add<ra, rb>>>> {};
