// The two configurations that every run tests.
#pragma once

#include <ctisel/targets/riscv.hpp>

namespace riscv_test {

using namespace ctisel::riscv;

// rv32gc and rv64gc with M made optional too, which gives them every rule of rv32imc and more.
template <unsigned Xlen>
using general =
    isa<Xlen, optional<M>, A, F, D, C, optional<Zba>, optional<Zbb>, optional<near_calls>>;
struct rv32 : general<32> {};
struct rv64 : general<64> {};

} // namespace riscv_test
