// expect: ctisel[cannot-adopt]
// expect: sub_by_neg:i32
// expect: neg:i32
#include <ctisel/ctisel.hpp>
#include <ctisel/expansions.hpp>
using namespace ctisel::dsl;

struct GPR : register_class<holds<i32>, registers<"r0", "r1">> {};
struct ADD : instruction<pattern<set<out<"d", GPR>, op::add<in<"a", GPR>, in<"b", GPR>>>>> {};
struct NEG : instruction<pattern<set<out<"d", GPR>, op::neg<in<"a", GPR>>>>> {};
#ifdef MISTAKE
struct chip : target<ADD, adopts<types<i32>, expansions::sub_by_neg>> {};
#else
struct chip : target<ADD, NEG, adopts<types<i32>, expansions::sub_by_neg>> {};
#endif
static_assert(ctisel::verify<chip>());
