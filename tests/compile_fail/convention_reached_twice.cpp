// From edition 2 on, `verify` and the tables both meet a convention's mistake. It gives one error.
// expect: ctisel[convention-alignment]
#include <ctisel/convention.hpp>

using namespace ctisel::dsl;

#ifdef MISTAKE
struct calls : convention<stack_alignment<12>, waive<"missing-recipe">> {};
#else
struct calls : convention<stack_alignment<16>, waive<"missing-recipe">> {};
#endif
struct chip : target<edition<2>, calls> {};
static_assert(ctisel::verify<chip>());
static_assert(ctisel::convention_of<chip>.stack_word == 1);
