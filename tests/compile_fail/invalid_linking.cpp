// expect: ctisel[invalid-linking]
// expect: CALL
#include <ctisel/linking.hpp>
using namespace ctisel::dsl;

using callee = symbol<"callee", i32>;
struct CALL : instruction<operands<callee>, is_call, no_effects,
                          encoding<unit<16, field<15, 0, slice<callee, 31, 16>>>,
                                   unit<16, field<15, 0, slice<callee, 15, 0>>>>> {};

#ifdef MISTAKE
struct elf : linking::facts<linking::elf_machine<999, 32>, linking::call<CALL, 1>> {};
#else
struct elf : linking::facts<linking::elf_machine<999, 32>, linking::call<CALL, 1, 2>> {};
#endif
struct tiny : target<CALL, elf> {};

static_assert(ctisel::object_format_of<tiny>.elf_machine != 1);
