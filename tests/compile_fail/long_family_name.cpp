// A member of a family of rules is named by its template arguments, which are shortened.
// expect: ctisel[immediate-overflow]
// expect: as_sum<
#include "prelude.hpp"

template <class Source, class Result>
struct as_sum : rule<Source, Result> {};

#ifdef MISTAKE
using c = imm<"c", signed_bits<12>>;
#else
using c = imm<"c", signed_bits<11>>;
#endif

struct tiny : target<ADDI, as_sum<op::sub<rs, c>, emit<ADDI, rs, op::neg<c>>>> {};

bool run(const ctisel::dag<8>& ir, ctisel::instruction_list<8>& code) {
    return static_cast<bool>(ctisel::select<tiny>(ir, code));
}
