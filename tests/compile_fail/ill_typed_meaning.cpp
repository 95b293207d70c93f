// expect: ctisel[ill-typed-meaning]
// expect: add_narrow
#include <ctisel/ctisel.hpp>
#include <ctisel/verify_semantics.hpp>

using namespace ctisel::dsl;

struct GPR : register_class<holds<i64, i32>, registers<"r0", "r1">> {};
using rd = out<"rd", GPR, i64>;
using a = in<"a", GPR, i64>;
using b = in<"b", GPR, i32>;

#ifdef MISTAKE
struct ADDSX : instruction<meaning<set<rd, op::add<a, b>>>> {};
#else
struct ADDSX : instruction<meaning<set<rd, op::add<a, op::sext<b>>>>> {};
#endif
struct add_narrow : rule<op::add<a, op::sext<b>>, emit<ADDSX, a, b>> {};

struct chip : target<ADDSX, add_narrow> {};
static_assert(ctisel::verify_semantics<chip>());
