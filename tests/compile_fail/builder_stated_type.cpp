// expect: ctisel[type-contradiction]
// expect: zload8
#include <ctisel/function.hpp>

ctisel::ir_value first_byte(ctisel::function& f) {
#ifdef MISTAKE
    return f.make<ctisel::dsl::op::zload8, ctisel::dsl::f32>(f.parameter(0));
#else
    return f.make<ctisel::dsl::op::zload8, ctisel::dsl::i32>(f.parameter(0));
#endif
}
