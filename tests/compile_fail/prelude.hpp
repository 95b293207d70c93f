// Registers and operands that the cases share.
#pragma once

#include <ctisel/ctisel.hpp>

using namespace ctisel::dsl;

struct GPR : register_class<holds<i32>, registers<"a0", "a1", "a2", "a3">> {};
struct FPR : register_class<holds<f64>, registers<"f0", "f1">> {};

using rd = out<"rd", GPR>;
using rs = in<"rs", GPR>;
using rt = in<"rt", GPR>;
using k12 = imm<"k", signed_bits<12>>;

struct NEG : instruction<pattern<set<rd, op::neg<rs>>>> {};
struct ADDI : instruction<pattern<set<rd, op::add<rs, k12>>>> {};
