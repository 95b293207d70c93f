// expect: ctisel[invalid-encoding]
// expect: addends
#include "prelude.hpp"

using global = symbol<"s", i32>;
using sum = op::add<global, k12>;
#ifdef MISTAKE
using low_part = slice<global, 13, 0>;
#else
using low_part = slice<sum, 13, 0>;
#endif
struct LA : instruction<pattern<set<rd, sum>>,
                        encoding<unit<32, field<31, 30, rd>, field<29, 16, low_part>,
                                      field<15, 0, slice<sum, 29, 14>>>>> {};
struct tiny : target<LA> {};
static_assert(ctisel::verify<tiny>());
