// Every instruction, form and rule, and the operations that they cover.
#pragma once

#include <ctisel/targets/aarch64/addresses.hpp>
#include <ctisel/targets/aarch64/arithmetic.hpp>
#include <ctisel/targets/aarch64/atomics.hpp>
#include <ctisel/targets/aarch64/bit_fields.hpp>
#include <ctisel/targets/aarch64/bits.hpp>
#include <ctisel/targets/aarch64/booleans.hpp>
#include <ctisel/targets/aarch64/conditions.hpp>
#include <ctisel/targets/aarch64/constants.hpp>
#include <ctisel/targets/aarch64/control.hpp>
#include <ctisel/targets/aarch64/floats.hpp>
#include <ctisel/targets/aarch64/logic.hpp>
#include <ctisel/targets/aarch64/memory.hpp>
#include <ctisel/targets/aarch64/multiplication.hpp>
#include <ctisel/targets/aarch64/overflow.hpp>
#include <ctisel/targets/aarch64/population_count.hpp>
#include <ctisel/targets/aarch64/post_ra.hpp>
#include <ctisel/targets/shared/coverage.hpp>

namespace ctisel::inline v1::aarch64 {

/// The target without a calling convention.
struct instruction_set
    : target<edition<2>, register_classes, second_operands, addresses, arithmetic, logic, constants,
             bit_fields, bit_manipulation, multiplication, memory, conditions, booleans,
             control_flow, floats, population_count, overflow_arithmetic, atomic_accesses,
             after_allocation, legalized_by_compile, shared::standard_coverage<i64>,
             shared::virtual_machine_coverage<i64, i32, i64, f32, f64>> {};

} // namespace ctisel::inline v1::aarch64
