// expect: ctisel[uncovered]
// expect: rotl:i8(i8,
#include "check/small_core.hpp"

struct BYTE : register_class<holds<i8>, registers<"b0", "b1", "b2">, parts_of<GPR>> {};
struct ROL : instruction<pattern<set<rd, op::rotl<ra, rb>>>> {};
struct ROLB : instruction<pattern<set<out<"d", BYTE>, op::rotl<in<"a", BYTE>, in<"b", BYTE>>>>> {};
using rotations = legal<operations<op::rotl>, types<i8, i32>>;
#ifdef MISTAKE
struct chip : target<BYTE, ROL, rotations> {};
#else
struct chip : target<BYTE, ROL, ROLB, rotations> {};
#endif
static_assert(ctisel::verify<chip>());
