// expect: ctisel[shadowed-rule]
// expect: ADD_long
// expect: ADD_up
// expect: ADD_down
#include "check/small_core.hpp"

template <int Lowest, int Highest>
using adds = pattern<set<rd, op::add<ra, imm<"k", range<Lowest, Highest>>>>>;
struct ADD_up : instruction<adds<0, 127>, bytes<2>> {};
struct ADD_down : instruction<adds<-128, -1>, bytes<2>> {};
#ifdef MISTAKE
struct ADD_long : instruction<adds<-128, 127>> {};
#else
struct ADD_long : instruction<adds<-128, 128>> {};
#endif
struct chip : target<ADD_up, ADD_down, ADD_long> {};
static_assert(ctisel::verify<chip>());
