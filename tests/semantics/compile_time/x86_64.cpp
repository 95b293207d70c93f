// For `tools/prove compile-time`, which compiles this without and with CHECK.
#include <ctisel/semantics/verify_semantics.hpp>
#include <ctisel/targets/x86_64.hpp>

static_assert(!ctisel::detail::semantics::structure_verdict<ctisel::x86_64::machine>::diagnose());
#ifdef CHECK
static_assert(ctisel::verify_semantics<ctisel::x86_64::machine>());
#endif
