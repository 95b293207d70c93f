// rv32gc and rv64gc with M made optional too, which gives them every rule of rv32imc and more.
#include "targets/riscv/configure.hpp"

namespace riscv_test {
namespace {

using namespace ctisel::riscv;

template <unsigned Xlen>
using general = isa<Xlen, optional<M>, F, D, C, optional<Zba>, optional<Zbb>, optional<near_calls>>;
struct rv32 : general<32> {};
struct rv64 : general<64> {};

} // namespace

const std::vector<configuration>& configurations() {
    constexpr std::string_view options = "-mattr=+m,+f,+d,+c,+zba,+zbb,-relax";
    static const std::vector all{
        configure<rv32, M, Zba, Zbb>("rv32", options, "-march=rv32gc -mabi=ilp32d"),
        configure<rv64, M, Zba, Zbb>("rv64", options, "-march=rv64gc -mabi=lp64d")};
    return all;
}

} // namespace riscv_test
