// The configurations under test.
#include "targets/riscv/configure.hpp"

namespace riscv_test {

using namespace ctisel::riscv;

#ifndef RISCV_VARIANTS

const std::vector<configuration>& configurations() {
    constexpr std::string_view options = "-mattr=+m,+a,+f,+d,+c,+zba,+zbb,-relax";
    static const std::vector all{
        configure<rv32gc, Zba, Zbb>("rv32", options, "-march=rv32gc -mabi=ilp32d"),
        configure<rv64gc, Zba, Zbb>("rv64", options, "-march=rv64gc -mabi=lp64d")};
    return all;
}

ctisel::encoded encode_rv32gc(const ctisel::instruction_list<8>& code, bool is_expanded,
                              std::span<std::byte> bytes,
                              std::span<ctisel::relocation> relocations) {
    using ctisel::encode, ctisel::arena;
    std::array<std::byte, 256> memory{};
    return is_expanded ? encode<machine<rv32gc>, ctisel::encoder::fast>(code, bytes, relocations,
                                                                        arena(memory))
                       : encode<machine<rv32gc>>(code, bytes, relocations, arena(memory));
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
