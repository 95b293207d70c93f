// The configurations under test.
#include "targets/riscv/configure.hpp"
#include "targets/riscv/machines.hpp"

namespace riscv_test {

#ifndef RISCV_VARIANTS

const std::vector<configuration>& configurations() {
    constexpr std::string_view options = "-mattr=+m,+a,+f,+d,+c,+zba,+zbb,-relax";
    static const std::vector all{
        configure<rv32, M, Zba, Zbb>("rv32", options, "-march=rv32gc -mabi=ilp32d"),
        configure<rv64, M, Zba, Zbb>("rv64", options, "-march=rv64gc -mabi=lp64d")};
    return all;
}

#else

// Without C, and with floats in integer registers.
struct rv32i : isa<32, soft_float> {};
struct rv32imf : isa<32, M, F, soft_float> {};
struct rv64im : isa<64, M, soft_float> {};

const std::vector<configuration>& configurations() {
    static const std::vector all{
        configure<rv32i>("rv32i", "-mattr=-relax", "-march=rv32i -mabi=ilp32"),
        configure<rv32imf>("rv32imf", "-mattr=+m,+f,-relax", "-march=rv32imf -mabi=ilp32f"),
        configure<rv64im>("rv64im", "-mattr=+m,-relax", "-march=rv64im -mabi=lp64")};
    return all;
}

#endif

} // namespace riscv_test

const std::vector<harness::subject>& harness::subjects() {
    static const std::vector all = [] {
        std::vector<subject> list;
        for (const auto& each : riscv_test::configurations()) list.push_back(each.subject);
        return list;
    }();
    return all;
}
