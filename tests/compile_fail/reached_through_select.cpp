// expect: ctisel[type-contradiction]
// expect: WRONG
#include "prelude.hpp"

#ifdef MISTAKE
struct WRONG : instruction<pattern<set<rd, op::fadd<rs, rt>>>> {};
#else
struct WRONG : instruction<pattern<set<rd, op::add<rs, rt>>>> {};
#endif

struct tiny : target<WRONG> {};
bool run(const ctisel::dag<8>& ir, ctisel::instruction_list<8>& code) {
    return static_cast<bool>(ctisel::select<tiny>(ir, code));
}
