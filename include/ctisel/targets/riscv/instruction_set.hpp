// Every instruction, form and rule of a configuration, and the operations that they cover.
#pragma once

#include <ctisel/targets/riscv/atomic_library.hpp>
#include <ctisel/targets/riscv/bit_sequences.hpp>
#include <ctisel/targets/riscv/booleans.hpp>
#include <ctisel/targets/riscv/division.hpp>
#include <ctisel/targets/riscv/extensions.hpp>
#include <ctisel/targets/riscv/pairs.hpp>
#include <ctisel/targets/riscv/short_forms.hpp>
#include <ctisel/targets/riscv/soft_float.hpp>
#include <ctisel/targets/riscv/zba.hpp>
#include <ctisel/targets/shared/coverage.hpp>

namespace ctisel::inline v1::riscv {

template <class X, class Types>
using operations_on = shared::value_coverage<word<X>, Types>;
template <class X>
using integer_operations = shared::integer_coverage<word<X>>;
template <class X, class Float>
using float_operations = shared::float_coverage<word<X>, Float>;

/// The target without a calling convention.
template <class X>
struct instruction_set
    : target<edition<2>, GPR<X>, hardwired<"zero", 0>, features<X>, arithmetic<X>, constants<X>,
             memory<X>, conditions<X>, control_flow<X>, booleans<X>, extensions<X>,
             with<X, M, m_multiplication<X>, at_each_width<X, m_division>>,
             without<X, M, library_multiplication<X>, at_each_width<X, library_division>>,
             bit_sequences<X>, on_rv32<X, pairs::adopted, library_division<wide<X>>>,
             with<X, Zba, zba<X>>, with<X, Zbb, zbb<X>>, atomic_accesses<X>, integer_operations<X>,
             with<X, F, f_extension<X>, float_operations<X, f32>>,
             with<X, D, d_extension<X>, float_operations<X, f64>, shared::precision_coverage>,
             with<X, soft_float, soft_floats<X>, shared::float_coverage<word<X>, f32, f64>,
                  shared::precision_coverage>,
             with<X, C, short_forms<X>>, shared::virtual_machine_coverage<word<X>, word<X>>,
             legalized_by_compile> {};

} // namespace ctisel::inline v1::riscv
