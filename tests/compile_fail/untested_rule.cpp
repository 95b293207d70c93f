// Nothing says what POPCNT computes, so the rule that emits it would pass untested.
// expect: ctisel[untested-rule]
// expect: count_bits
// expect: POPCNT
#include <ctisel/ctisel.hpp>
#include <ctisel/verify_semantics.hpp>

using namespace ctisel::dsl;

struct GPR : register_class<holds<i32>, registers<"r0", "r1">> {};
using d = out<"d", GPR>;
using a = in<"a", GPR>;

#ifdef MISTAKE
struct POPCNT : instruction<operands<d, a>> {};
#else
struct POPCNT : instruction<meaning<set<d, op::popcount<a>>>> {};
#endif
struct count_bits : rule<op::popcount<a>, emit<POPCNT, a>> {};

struct chip : target<edition<2>, POPCNT, count_bits> {};
static_assert(ctisel::verify_semantics<chip>());
