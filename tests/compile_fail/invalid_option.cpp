// expect: ctisel[invalid-option]
// expect: quickly
#include "prelude.hpp"

#ifdef MISTAKE
struct quickly {};
#else
using quickly = ctisel::verified_elsewhere;
#endif

struct tiny : target<NEG> {};
bool run(const ctisel::dag<8>& ir, ctisel::instruction_list<8>& code) {
    return static_cast<bool>(ctisel::select<tiny, quickly>(ir, code));
}
