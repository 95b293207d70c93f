// expect: ctisel[unknown-register]
// expect: WRONG
#include "prelude.hpp"

#include <ctisel/backend.hpp>

#ifdef MISTAKE
struct WRONG : instruction<no_effects, clobbers<reg<"a9">>> {};
#else
struct WRONG : instruction<no_effects, clobbers<reg<"a3">>> {};
#endif

struct calls : convention<> {};
struct tiny : target<NEG, WRONG, calls> {};

bool finish(const ctisel::instruction_list<8>& code, ctisel::instruction_list<8>& out,
            ctisel::arena memory) {
    return ctisel::allocate<tiny>(code, {}, out, memory) &&
           ctisel::encode<tiny>(out, {}, {}, memory) && ctisel::assembly_of<tiny>(out) == "";
}
