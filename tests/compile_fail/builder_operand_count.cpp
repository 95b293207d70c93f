// expect: ctisel[node-operand-count]
// expect: add
#include <ctisel/function.hpp>

ctisel::ir_value twice(ctisel::function& f) {
#ifdef MISTAKE
    return f.make<ctisel::dsl::op::add>(f.parameter(0));
#else
    return f.make<ctisel::dsl::op::add>(f.parameter(0), f.parameter(0));
#endif
}
