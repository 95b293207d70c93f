// expect: ctisel[ambiguous-rules]
// expect: ADD_unsigned
// expect: ADD_signed
#include "check/small_core.hpp"

struct ADD_signed : instruction<pattern<set<rd, op::add<ra, imm<"k", signed_bits<8>>>>>> {};
using commuted = pattern<set<rd, op::add<imm<"k", unsigned_bits<8>>, ra>>>;
#ifdef MISTAKE
struct ADD_unsigned : instruction<commuted> {};
#else
struct ADD_unsigned : instruction<commuted, priority<1>> {};
#endif
struct chip : target<ADD_signed, ADD_unsigned> {};
static_assert(ctisel::verify<chip>());
