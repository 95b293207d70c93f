// expect: ctisel[clobbered-state]
// expect: x_or_zero
// expect: ZERO
// expect: LESS
// expect: CMOVGE
#include "prelude.hpp"

struct LESS : flag<> {};
struct CMP : instruction<meaning<set<LESS, op::slt<rs, rt>>>> {};
struct ZERO : instruction<pattern<set<rd, lit<0>>>, clobbers<LESS>> {};
struct CMOVGE : instruction<meaning<set<rd, op::select<LESS, rs, rt>>>> {};

#ifdef MISTAKE
using start = group<emit<CMP, rs, rt>, emit<ZERO, into<"z">>>;
#else
using start = group<emit<ZERO, into<"z">>, emit<CMP, rs, rt>>;
#endif

using x = in<"x", GPR>;
struct x_or_zero : rule<op::select<op::slt<rs, rt>, x, lit<0>>, start, emit<CMOVGE, x, temp<"z">>> {
};
struct tiny : target<CMP, ZERO, CMOVGE, x_or_zero> {};
static_assert(ctisel::verify<tiny>());
