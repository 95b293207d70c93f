// expect: ctisel[memory-count]
// expect: double_loaded
// expect: LW
// expect: loads
#include "prelude.hpp"

struct LW : instruction<pattern<set<rd, op::load<rs>>>> {};
struct ADD : instruction<pattern<set<rd, op::add<rs, rt>>>> {};

#ifdef MISTAKE
struct double_loaded : rule<op::shl<op::load<i32, rs>, lit<1>>, emit<LW, rs, into<"x">>,
                            emit<ADD, temp<"x">, emit<LW, rs>>> {};
#else
struct double_loaded : rule<op::shl<op::load<i32, rs>, lit<1>>, emit<LW, rs, into<"x">>,
                            emit<ADD, temp<"x">, temp<"x">>> {};
#endif

struct tiny : target<LW, ADD, double_loaded> {};
static_assert(ctisel::verify<tiny>());
