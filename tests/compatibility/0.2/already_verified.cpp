// `select` takes a target's word that it is verified, and `findings` does not.
#include <ctisel/ctisel.hpp>

using namespace ctisel::dsl;

struct GPR : register_class<holds<i32>, registers<"r0", "r1">> {};
struct NEG : instruction<pattern<set<out<"d", GPR>, op::neg<in<"a", GPR>>>>> {};
struct trusted : target<NEG, legal<operations<op::add>, types<i32>>, already_verified> {};
static_assert(ctisel::findings<trusted>.size() == 1);

int main() {
    ctisel::dag<> ir;
    ir.keep(ir.make<op::neg>(ir.argument<i32>(0)));
    ctisel::instruction_list<> code;
    return ctisel::select<trusted>(ir, code) ? 0 : 1;
}
