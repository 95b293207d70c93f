// Every instruction, form and rule, and the operations that they cover.
#pragma once

#include <ctisel/targets/shared/coverage.hpp>
#include <ctisel/targets/x86_64/addresses.hpp>
#include <ctisel/targets/x86_64/arithmetic.hpp>
#include <ctisel/targets/x86_64/atomics.hpp>
#include <ctisel/targets/x86_64/bits.hpp>
#include <ctisel/targets/x86_64/booleans.hpp>
#include <ctisel/targets/x86_64/conditions.hpp>
#include <ctisel/targets/x86_64/control.hpp>
#include <ctisel/targets/x86_64/floats.hpp>
#include <ctisel/targets/x86_64/moves.hpp>
#include <ctisel/targets/x86_64/multiplication.hpp>
#include <ctisel/targets/x86_64/overflow.hpp>
#include <ctisel/targets/x86_64/post_ra.hpp>
#include <ctisel/targets/x86_64/shifts.hpp>
#include <ctisel/targets/x86_64/sse.hpp>

namespace ctisel::inline v1::x86_64 {

/// The target without a calling convention.
struct instruction_set
    : target<edition<2>, register_classes, addresses, moves, arithmetic, shifts, multiplication,
             conditions, booleans, bit_manipulation, control_flow, sse, floats, overflow_arithmetic,
             atomic_accesses, after_allocation, legalized_by_compile,
             shared::standard_coverage<i64>,
             shared::virtual_machine_coverage<i64, i32, i64, f32, f64>> {};

} // namespace ctisel::inline v1::x86_64
