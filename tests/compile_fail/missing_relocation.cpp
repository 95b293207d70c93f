// expect: ctisel[missing-relocation]
// expect: JUMP
#include <ctisel/linking.hpp>
using namespace ctisel::dsl;

using callee = symbol<"callee", i32>;
template <unsigned Opcode>
using to_callee = instruction<operands<callee>, is_call, no_effects,
                              encoding<unit<32, field<31, 24, lit<Opcode>>, field<23, 0, callee>>>>;
struct CALL : to_callee<1> {};
struct JUMP : to_callee<2> {};

#ifdef MISTAKE
struct elf : linking::facts<linking::elf_machine<999, 32>, linking::call<CALL, 1>> {};
#else
struct elf : linking::facts<linking::elf_machine<999, 32>, linking::call<CALL, 1>,
                            linking::call<JUMP, 2>> {};
#endif
struct tiny : target<CALL, JUMP, elf> {};

static_assert(ctisel::object_format_of<tiny>.elf_machine != 1);
