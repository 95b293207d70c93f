// expect: ctisel[not-for-make]
// expect: ret
#include <ctisel/function.hpp>

void leave(ctisel::function& f) {
#ifdef MISTAKE
    f.make<ctisel::dsl::op::ret>();
#else
    f.ret();
#endif
}
