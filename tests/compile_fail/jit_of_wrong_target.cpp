// expect: ctisel[no-convention]
// expect: tiny
#include "prelude.hpp"

#include <ctisel/jit.hpp>

struct ADD : instruction<pattern<set<rd, op::add<rs, rt>>>> {};
struct SP : register_class<holds<i32>, registers<"stack">, reserved<"stack">> {};
struct calls : convention<stack_pointer<"stack">> {};
struct elf : linking::facts<linking::elf_machine<3, 32>> {};

#ifdef MISTAKE
struct tiny : target<ADD, SP, elf> {};
#else
struct tiny : target<ADD, SP, elf, calls> {};
#endif

bool add(ctisel::jit<tiny>& jit, ctisel::function& f) { return static_cast<bool>(jit.add(f)); }
