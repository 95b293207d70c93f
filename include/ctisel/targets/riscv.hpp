// RV32 and RV64 with their standard calling conventions. See docs/riscv.md.
#pragma once

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow" // A user's global may have the name of any of our locals.

#include <cstdint>
#include <ctisel/code.hpp>
#include <ctisel/ctisel.hpp>
#include <ctisel/targets/riscv/convention.hpp>
#include <ctisel/targets/riscv/elf.hpp>
#include <ctisel/targets/riscv/instruction_set.hpp>

namespace ctisel::inline v1::riscv {

struct rv32imc : isa<32, M, C> {};
struct rv32gc : isa<32, M, A, F, D, C, optional<Zba>, optional<Zbb>, optional<near_calls>> {};
struct rv64gc : isa<64, M, A, F, D, C, optional<Zba>, optional<Zbb>, optional<near_calls>> {};

/// `machine<rv32imc>`, or `machine` of an `isa` of your own.
template <class X>
struct machine : target<edition<2>, extends<instruction_set<X>>, standard_calls<X>, elf<X>> {};

/// What `function_info::parameters` needs for an argument of this type.
template <class X, class Type, class Target = machine<X>>
inline constexpr std::uint8_t parameter_class =
    is_pair<kind_holding<X, Type>> ? as_pair | class_id_of<Target, GPR<X>>
                                   : class_id_of<Target, class_of<kind_holding<X, Type>>>;

} // namespace ctisel::inline v1::riscv

#pragma GCC diagnostic pop
