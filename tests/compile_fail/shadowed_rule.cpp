// A specialised instruction that costs more than the two it replaces is never chosen.
// expect: ctisel[shadowed-rule]
// expect: MULW
// expect: MUL_any
#include "check/small_core.hpp"

struct has_dsp : feature<> {};
struct SEXT : instruction<pattern<set<rd, op::sext16<ra>>>> {};
struct MUL_any : instruction<pattern<set<rd, op::mul<ra, rb>>>, priority<1>> {};
using widening = pattern<set<rd, op::mul<op::sext16<ra>, op::sext16<rb>>>>;
#ifdef MISTAKE
struct MULW : instruction<widening, needs<has_dsp>, cycles<3>, bytes<12>> {};
#else
struct MULW : instruction<widening, needs<has_dsp>> {};
#endif
struct chip : target<SEXT, MUL_any, MULW> {};
static_assert(ctisel::verify<chip>());
