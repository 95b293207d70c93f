// expect: ctisel[invalid-adaptor]
// expect: my_ir
// expect: constant(node)
#include "prelude.hpp"

#ifdef MISTAKE
struct my_ir : ctisel::dag<8> {
    void constant() const;
};
#else
struct my_ir : ctisel::dag<8> {};
#endif

struct tiny : target<NEG> {};
bool run(const my_ir& ir, ctisel::instruction_list<8>& code) {
    return static_cast<bool>(ctisel::select<tiny>(ir, code));
}
