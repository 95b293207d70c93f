// Every instruction, form, rule and expansion of a configuration, and the operations that they
// cover.
#pragma once

#include <ctisel/expansions.hpp>
#include <ctisel/targets/arm/arithmetic.hpp>
#include <ctisel/targets/arm/atomics.hpp>
#include <ctisel/targets/arm/floats.hpp>
#include <ctisel/targets/arm/routines.hpp>
#include <ctisel/targets/arm/short_forms.hpp>
#include <ctisel/targets/arm/stack.hpp>
#include <ctisel/targets/shared/coverage.hpp>

namespace ctisel::inline v1::arm {

// clang-format off
/// The library, less its calls of routines that Arm names otherwise or that newlib lacks.
struct supplied : target<edition<2>, standard_expansions> {};

namespace library = dsl::expansions;
using other_routines = removes<library::mul_by_call, library::sdiv_by_call, library::udiv_by_call,
    library::srem_by_call, library::urem_by_call, library::fadd_by_call, library::fsub_by_call, library::fmul_by_call,
    library::fdiv_by_call, library::fpromote_by_call, library::fdemote_by_call,
    library::feq_by_call, library::fne_by_call, library::flt_by_call, library::fle_by_call, library::funordered_by_call,
    library::sint_to_float_by_call, library::uint_to_float_by_call, library::float_to_sint_by_call,
    library::float_to_uint_by_call, library::fmin_by_call, library::fmax_by_call>;

template <class X>
using legal_operations = group<every_integer_operation<i32>, shared::integer_coverage<i32>,
    shared::float_coverage<i32, f32, f64>, shared::precision_coverage,
    legal<takes<i32>, types<i32>, operations<op::atomic_load, op::atomic_store>>,
    legal<takes<i32>, types<i32, i64>, operations<op::atomic_exchange, op::atomic_compare_exchange,
        op::atomic_add, op::atomic_sub, op::atomic_and, op::atomic_or, op::atomic_xor>>,
    legal<types<i32>,
          operations<op::fence, op::label_address, op::indirect_jump, op::read_register, op::write_register>>,
    with<X, thumb2, legal<types<i32>, operations<op::tail_call>>>>;

/// The target without a calling convention.
template <class X>
struct instruction_set : target<edition<2>, register_classes<X>, extends<supplied>, other_routines,
    by_isa<X, disables<thumb2>, enables<thumb2>>,
    narrow_instructions, control_flow<X>, constants<X>, conditions<X>, pairs<X>, floats<X>, routines<X>, atomics<X>,
    stack_instructions<X>, without<X, thumb2, narrow_rules, narrow_peepholes<X>>,
    with<X, thumb2, wide_instructions, wide_accesses, wide_rules<X>, wide_peepholes<X>>,
    adopts<types<i32>, library::masked_shl_by_mask, library::masked_lshr_by_mask, library::masked_ashr_by_mask>,
    with<X, dsp, dsp_instructions>, legal_operations<X>> {};
// clang-format on

} // namespace ctisel::inline v1::arm
