// expect: ctisel[zero-cost-cycle]
// expect: FROM_ACC
// expect: TO_ACC
#include "check/small_core.hpp"

struct ACC : register_class<holds<i32>, registers<"acc">> {};
struct TO_ACC : instruction<pattern<set<out<"d", ACC>, ra>>, cycles<0>> {};
#ifdef MISTAKE
struct FROM_ACC : instruction<pattern<set<rd, in<"s", ACC>>>, cycles<0>> {};
#else
struct FROM_ACC : instruction<pattern<set<rd, in<"s", ACC>>>> {};
#endif
struct chip : target<TO_ACC, FROM_ACC> {};
static_assert(ctisel::verify<chip>());
