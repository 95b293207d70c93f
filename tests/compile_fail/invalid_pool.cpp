// expect: ctisel[invalid-pool]
// expect: long_constants
#include "prelude.hpp"
#include <ctisel/post_ra.hpp>

using k = imm<"k", i32>;
struct LI : instruction<pattern<set<rd, k>>> {};
struct LOAD : instruction<operands<rd, label<"to">>, no_effects> {};
struct WORD : instruction<operands<k>, no_effects> {};
struct JUMP : instruction<pattern<op::jump<label<"to">>>> {};
using words = post_ra::pooled<LI, LOAD, WORD, 1024>;

#ifdef MISTAKE
struct long_constants : post_ra::constant_pool<words> {};
#else
struct long_constants : post_ra::constant_pool<words, post_ra::skipped_by<JUMP>> {};
#endif
struct chip : target<LI, LOAD, WORD, JUMP, long_constants> {};
static_assert(ctisel::verify<chip>());
