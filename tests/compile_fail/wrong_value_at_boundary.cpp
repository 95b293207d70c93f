// A comparison of a + b with zero stands for one of a with -b, except where b is the minimum.
// expect: ctisel[wrong-value]
// expect: against_negated
// expect: b=0x8000000000000000
#include <ctisel/ctisel.hpp>
#include <ctisel/verify_semantics.hpp>

using namespace ctisel::dsl;

struct GPR : register_class<holds<i64>, registers<"r0", "r1">> {};
struct BIT : register_class<holds<i1>, registers<"p0">> {};
struct N : flag<> {};
struct Z : flag<> {};
struct V : flag<> {};
using a = in<"a", GPR>;
using b = in<"b", GPR>;
using sum = op::add<a, b>;
using overflows = op::slt<op::bit_and<op::bit_xor<a, sum>, op::bit_xor<b, sum>>, lit<0>>;

struct CMN
    : instruction<
          meaning<set<N, op::slt<sum, lit<0>>>, set<Z, op::eq<sum, lit<0>>>, set<V, overflows>>> {};
struct SETGE : instruction<meaning<set<out<"d", BIT>, op::eq<N, V>>>> {};
struct SETEQ : instruction<meaning<set<out<"d", BIT>, Z>>> {};

#ifdef MISTAKE
struct against_negated : rule<op::sge<a, op::neg<b>>, emit<CMN, a, b>, emit<SETGE>> {};
#else
struct against_negated : rule<op::eq<a, op::neg<b>>, emit<CMN, a, b>, emit<SETEQ>> {};
#endif

struct chip : target<CMN, SETGE, SETEQ, against_negated> {};
static_assert(ctisel::verify_semantics<chip>());
