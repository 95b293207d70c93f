// The target that one build of the tool tests.
#include "targets/common/describe.hpp"

#if defined(TARGET_armv6m)
#include "targets/arm/describe.hpp"
#define SUBJECT arm_test::describe<ctisel::arm::armv6m>("armv6m", arm_test::cortex_m0, "")
#elif defined(TARGET_armv7em)
#include "targets/arm/describe.hpp"
#define SUBJECT arm_test::describe<ctisel::arm::armv7em_dp>("armv7em", arm_test::cortex_m7, "")
#elif defined(TARGET_x86_64)
#include <ctisel/targets/x86_64.hpp>
#define SUBJECT describe<ctisel::x86_64::machine>("x86-64", x86_64)
#elif defined(TARGET_aarch64)
#include <ctisel/targets/aarch64.hpp>
#define SUBJECT describe<ctisel::aarch64::machine>("aarch64", aarch64)
#elif defined(TARGET_rv32)
#include <ctisel/targets/riscv.hpp>
#define SUBJECT describe<ctisel::riscv::machine<ctisel::riscv::rv32gc>>("rv32", riscv32)
#elif defined(TARGET_rv32_without_m) || defined(TARGET_rv64_without_m)
#include <ctisel/targets/riscv.hpp>
namespace rv = ctisel::riscv;
template <unsigned Xlen>
struct without_m : rv::isa<Xlen, rv::A, rv::F, rv::D, rv::C> {};
#ifdef TARGET_rv32_without_m
#define SUBJECT describe<rv::machine<without_m<32>>>("rv32 without M", riscv32)
#else
#define SUBJECT describe<rv::machine<without_m<64>>>("rv64 without M", riscv64)
#endif
#else
#include <ctisel/targets/riscv.hpp>
#define SUBJECT describe<ctisel::riscv::machine<ctisel::riscv::rv64gc>>("rv64", riscv64)
#endif

const std::vector<harness::subject>& harness::subjects() {
    static const std::vector all{SUBJECT};
    return all;
}
