// expect: ctisel[invalid-sink]
// expect: my_sink
// expect: emit(opcode,
#include "prelude.hpp"

#ifdef MISTAKE
struct my_sink {
    void add(ctisel::opcode, std::span<const ctisel::operand>);
};
#else
struct my_sink {
    void emit(ctisel::opcode, std::span<const ctisel::operand>);
};
#endif

struct tiny : target<NEG> {};
bool run(const ctisel::dag<8>& ir, my_sink& code) {
    return static_cast<bool>(ctisel::select<tiny>(ir, code));
}
