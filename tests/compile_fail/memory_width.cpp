// A load of 8 bytes becomes the memory operand of a vector instruction.
// expect: ctisel[memory-width]
// expect: absolute_loaded
// expect: VAND_rm
// expect: 8
// expect: 16
#include "prelude.hpp"

struct v128 : value_type<128> {};
template <class...>
struct low_and : operation<results<f64>, takes<f64, v128>> {};

using fd = out<"fd", FPR>;
using fs = in<"fs", FPR>;
struct MASK : instruction<operands<fd>, no_effects> {};
struct FLD : instruction<pattern<set<fd, op::load<rs>>>> {};
struct VAND : instruction<operands<fd, fs, in<"ft", FPR>>, no_effects> {};
struct VAND_rm : instruction<meaning<set<fd, low_and<fs, op::load<v128, rs>>>>> {};

#ifdef MISTAKE
struct absolute_loaded : rule<op::fabs<op::load<f64, rs>>, emit<VAND_rm, emit<MASK>, rs>> {};
#else
struct absolute_loaded : rule<op::fabs<op::load<f64, rs>>, emit<VAND, emit<MASK>, emit<FLD, rs>>> {
};
#endif

struct tiny : target<MASK, FLD, VAND, VAND_rm, absolute_loaded> {};
static_assert(ctisel::verify<tiny>());
