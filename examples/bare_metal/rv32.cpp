// An RV32IMC processor.
#include "processor.hpp"

namespace bare_metal {

/// The host recognises the three uncompressed instructions, if they lie in one page.
[[gnu::naked, gnu::aligned(16)]] std::intptr_t ask_host(service /*wanted*/, const void* /*data*/) {
    asm(".option push\n.option norvc\n"
        "slli zero, zero, 0x1f\nebreak\nsrai zero, zero, 7\n"
        ".option pop\nret");
}

/// Its code calls no routine.
binary_function* make_callable(std::span<std::byte> code,
                               std::span<const ctisel::relocation> relocations) {
    asm volatile("fence.i" ::: "memory");
    return relocations.empty() ? reinterpret_cast<binary_function*>(code.data()) : nullptr;
}

extern "C" [[gnu::naked, gnu::section(".text.reset")]] void reset() {
    asm("la sp, stack_end\ncall start\n1: j 1b");
}

} // namespace bare_metal
