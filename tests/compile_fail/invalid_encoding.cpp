// expect: ctisel[invalid-encoding]
// expect: NOP
#include "prelude.hpp"

#include <ctisel/backend.hpp>

#ifdef MISTAKE
struct NOP : instruction<no_effects, encoding<field<7, 0, lit<0>>>> {};
#else
struct NOP : instruction<no_effects, encoding<unit<8, field<7, 0, lit<0>>>>> {};
#endif

struct tiny : target<NOP> {};
const ctisel::encoded nothing =
    ctisel::encode<tiny>(ctisel::instruction_list<8>(), {}, {}, ctisel::arena({}));
