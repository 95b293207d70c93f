// expect: ctisel[field-overflow]
// expect: ORI
// expect: -2048
#include "prelude.hpp"

#ifdef MISTAKE
struct ORI : instruction<pattern<set<rd, op::bit_or<rs, k12>>>,
                         encoding<unit<16, field<15, 4, k12>, field<3, 2, rd>, field<1, 0, rs>>>> {
};
#else
struct ORI
    : instruction<pattern<set<rd, op::bit_or<rs, k12>>>,
                  encoding<unit<16, signed_field<15, 4, k12>, field<3, 2, rd>, field<1, 0, rs>>>> {
};
#endif

struct tiny : target<ORI> {};
static_assert(ctisel::verify<tiny>());
