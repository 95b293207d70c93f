// expect: ctisel[invalid-assembly]
// expect: NEG
#include <ctisel/backend.hpp>
#include <ctisel/ctisel.hpp>

using namespace ctisel::dsl;

struct GPR : register_class<holds<i32>, registers<"a0", "a1">> {};
using negation = pattern<set<out<"rd", GPR>, op::neg<in<"rs", GPR>>>>;

#ifdef MISTAKE
struct NEG : instruction<assembly<"neg $rd, ${rs:GRP}">, negation> {};
#else
struct NEG : instruction<assembly<"neg $rd, ${rs:GPR}">, negation> {};
#endif

struct tiny : target<NEG> {};

bool is_blank(const ctisel::instruction_list<>& list) {
    return ctisel::assembly_of<tiny>(list) == "";
}
