// Restricting a target to the operations and types of an IR.
#include <ctisel/ctisel.hpp>

using namespace ctisel::dsl;

struct GPR : register_class<holds<i32>, registers<"r0", "r1">> {};
struct NEG : instruction<pattern<set<out<"d", GPR>, op::neg<in<"a", GPR>>>>> {};
struct NOT : instruction<pattern<set<out<"d", GPR>, op::bit_not<in<"a", GPR>>>>> {};
struct RET : instruction<operands<variable_operands>, pattern<op::ret<>>> {};
struct whole : target<edition<2>, NEG, NOT, RET> {};
struct part
    : target<edition<2>, extends<whole>, restricted_to<operations<op::neg, op::ret>, types<i32>>> {
};
static_assert(slug(ctisel::tag::invalid_restriction) == "invalid-restriction");

template <template <class...> class Operation>
ctisel::selection select_one() {
    ctisel::dag<> ir;
    ir.make<op::ret>(ir.make<Operation>(ir.argument<i32>(0)));
    ctisel::instruction_list<> code;
    return ctisel::select<part>(ir, code);
}

int main() {
    const ctisel::selection refused = select_one<op::bit_not>();
    return select_one<op::neg>() && !refused && refused.node == 1 ? 0 : 1;
}
