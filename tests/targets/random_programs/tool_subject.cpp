// The target that one build of the tool tests.
#include "targets/common/describe.hpp"

#if defined(TARGET_x86_64)
#include <ctisel/targets/x86_64.hpp>
using tested = ctisel::x86_64::machine;
#define DESCRIPTION "x86-64", x86_64
#elif defined(TARGET_aarch64)
#include <ctisel/targets/aarch64.hpp>
using tested = ctisel::aarch64::machine;
#define DESCRIPTION "aarch64", aarch64
#elif defined(TARGET_rv32)
#include <ctisel/targets/riscv.hpp>
using tested = ctisel::riscv::machine<ctisel::riscv::rv32gc>;
#define DESCRIPTION "rv32", riscv32
#else
#include <ctisel/targets/riscv.hpp>
using tested = ctisel::riscv::machine<ctisel::riscv::rv64gc>;
#define DESCRIPTION "rv64", riscv64
#endif

const std::vector<harness::subject>& harness::subjects() {
    static const std::vector all{describe<tested>(DESCRIPTION)};
    return all;
}
