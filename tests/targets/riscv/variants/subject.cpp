// Configurations without C, and with floats in integer registers.
#include "targets/riscv/configure.hpp"

namespace riscv_test {
namespace {

using namespace ctisel::riscv;

struct rv32i : isa<32, soft_float> {};
struct rv32imf : isa<32, M, F, soft_float> {};
struct rv64im : isa<64, M, soft_float> {};

} // namespace

const std::vector<configuration>& configurations() {
    static const std::vector all{
        configure<rv32i>("rv32i", "-mattr=-relax", "-march=rv32i -mabi=ilp32"),
        configure<rv32imf>("rv32imf", "-mattr=+m,+f,-relax", "-march=rv32imf -mabi=ilp32f"),
        configure<rv64im>("rv64im", "-mattr=+m,-relax", "-march=rv64im -mabi=lp64")};
    return all;
}

} // namespace riscv_test
