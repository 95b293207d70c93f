// For `tools/prove compile-time`, which compiles this without and with CHECK.
#include <ctisel/semantics/verify_semantics.hpp>
#include <ctisel/targets/riscv.hpp>

using namespace ctisel::riscv;

static_assert(!ctisel::detail::semantics::structure_verdict<machine<rv64gc>>::diagnose());
#ifdef CHECK
static_assert(ctisel::verify_semantics<machine<rv64gc>>());
#endif
