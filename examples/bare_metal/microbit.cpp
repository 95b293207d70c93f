// The Cortex-M0 of a BBC micro:bit.
#include "processor.hpp"

extern "C" void __aeabi_idivmod(); // NOLINT(*-reserved-identifier): libgcc has it.

namespace bare_metal {
namespace {

/// A call from RAM cannot reach the flash, so it goes by way of this.
struct {
    std::uint16_t instructions[2];
    void (*destination)();
} veneer;

} // namespace

[[gnu::naked]] std::intptr_t ask_host(service /*wanted*/, const void* /*data*/) {
    asm("bkpt 0xab\nbx lr");
}

/// The one routine that an expression can call is the division.
binary_function* make_callable(std::span<std::byte> code,
                               std::span<const ctisel::relocation> relocations) {
    veneer = {{0x4b00, 0x4718}, __aeabi_idivmod}; // ldr r3, [pc]; bx r3
    const auto address = reinterpret_cast<std::uintptr_t>(code.data());
    for (const ctisel::relocation& each : relocations)
        if (!apply_relocation(each, code, address, reinterpret_cast<std::uintptr_t>(&veneer)))
            return nullptr;
    asm volatile("dsb\nisb" ::: "memory");
    return reinterpret_cast<binary_function*>(address | 1U); // Bit 0 marks Thumb code.
}

// The processor takes its stack pointer and its first address from here.
asm(".section .text.reset, \"ax\"\n.globl reset\nreset: .word stack_end, start\n.previous");

} // namespace bare_metal
