// The bundled targets' stable names. Their own tests select with them, which takes too long here.
#include "expect.hpp"

#include <ctisel/targets/aarch64_processors.hpp>
#include <ctisel/targets/riscv_processors.hpp>
#include <ctisel/targets/x86_64_processors.hpp>
#include <type_traits>

template <class... Declaration>
constexpr bool are_declared = (std::is_class_v<Declaration> && ...);

// clang-format off
namespace x86 {
using namespace ctisel::x86_64;
static_assert(are_declared<machine, instruction_set, modelled_machine, system_v, zen3, SSE41, POPCNT, LZCNT, BMI1, BMI2,
                           GR64, GR32, GR32Z, BOOL, GR16, GR8, FR32, FR64>);
} // namespace x86

namespace arm {
using namespace ctisel::aarch64;
static_assert(are_declared<machine, instruction_set, modelled_machine, aapcs64, cortex_a55, GPR64, GPR32, GPR32Z, BOOL,
                           GPR64_SP, GPR64_ZR, GPR32_ZR, FPR32, FPR64, VPR64, FPR8>);
} // namespace arm

namespace rv {
using namespace ctisel::riscv;
struct own : isa<64, M, F, C, soft_float, optional<Zba>, optional<Zbb>, optional<near_calls>> {};
static_assert(are_declared<machine<rv32gc>, machine<rv64gc>, instruction_set<own>, modelled_machine<own>, standard_calls<own>,
                           sifive7<own>, D, GPR<own>, BOOL<own>, GPR32S<own>, GPR32<own>, PAIR<rv32imc>, FPR32, FPR64,
                           SOFT32<own>, SOFT64<own>, SOFT_PAIR<rv32imc>>);
static_assert(parameter_class<rv32imc, ctisel::dsl::i64> == (ctisel::as_pair | ctisel::class_id_of<machine<rv32imc>, GPR<rv32imc>>));
} // namespace rv
// clang-format on

int main() { expect(!rv::routine_name(rv::first_routine).empty() && rv::routine_name(0).empty()); }
