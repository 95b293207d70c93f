#include "cross/platform.hpp"

#include <elf.h>

namespace cross {
namespace {

using namespace std::string_view_literals;

constexpr system_call_numbers x86_64_calls{0, 1, 9, 11, 13, 131, 231};
constexpr system_call_numbers generic_calls{63, 64, 222, 215, 134, 132, 94};

constexpr system_call_numbers arm_calls{3, 4, 192, 91, 174, 186, 248};

// clang-format off

// A function expects the stack to be 8 bytes below an aligned address, so `resume` takes those off.
constexpr primitives x86_64_code{
    .system_call = "\x49\x89\xca"         // mov r10, rcx
                   "\x48\x8b\x44\x24\x08" // mov rax, [rsp + 8]
                   "\x0f\x05"             // syscall
                   "\xc3"sv,              // ret
    .enter =       "\x48\x8d\x44\x24\x10" // lea rax, [rsp + 16]
                   "\x48\x89\x01"         // mov [rcx], rax
                   "\x48\x8b\x04\x24"     // mov rax, [rsp]
                   "\x48\x89\x41\x08"     // mov [rcx + 8], rax
                   "\xff\xe2"sv,          // jmp rdx
    .resume =      "\x48\x8d\x67\xf8"     // lea rsp, [rdi - 8]
                   "\xff\xe6"sv};         // jmp rsi

constexpr primitives aarch64_code{
    .system_call = "\xe8\x03\x06\xaa"     // mov x8, x6
                   "\x01\x00\x00\xd4"     // svc #0
                   "\xc0\x03\x5f\xd6"sv,  // ret
    .enter =       "\xe9\x03\x00\x91"     // mov x9, sp
                   "\x69\x78\x00\xa9"     // stp x9, x30, [x3]
                   "\x40\x00\x1f\xd6"sv,  // br x2
    .resume =      "\x1f\x00\x00\x91"     // mov sp, x0
                   "\x20\x00\x1f\xd6"sv}; // br x1

constexpr primitives rv64_code{
    .system_call = "\x93\x08\x08\x00"     // mv a7, a6
                   "\x73\x00\x00\x00"     // ecall
                   "\x67\x80\x00\x00"sv,  // ret
    .enter =       "\x23\xb0\x26\x00"     // sd sp, 0(a3)
                   "\x23\xb4\x16\x00"     // sd ra, 8(a3)
                   "\x67\x00\x06\x00"sv,  // jr a2
    .resume =      "\x13\x01\x05\x00"     // mv sp, a0
                   "\x67\x80\x05\x00"sv}; // jr a1

constexpr primitives rv32_code{
    .system_call = rv64_code.system_call,
    .enter =       "\x23\xa0\x26\x00"     // sw sp, 0(a3)
                   "\x23\xa4\x16\x00"     // sw ra, 8(a3)
                   "\x67\x00\x06\x00"sv,  // jr a2
    .resume =      rv64_code.resume};

constexpr primitives thumb_code{
    .system_call = "\xb0\xb5"             // push {r4, r5, r7, lr}
                   "\x04\x9c\x05\x9d"     // ldr r4, [sp, #16]; ldr r5, [sp, #20]
                   "\x06\x9f"             // ldr r7, [sp, #24]
                   "\x00\xdf"             // svc #0
                   "\xb0\xbd"sv,          // pop {r4, r5, r7, pc}
    .enter =       "\x84\x46"             // mov r12, r0
                   "\x68\x46\x18\x60"     // mov r0, sp; str r0, [r3]
                   "\x70\x46\x98\x60"     // mov r0, lr; str r0, [r3, #8]
                   "\x60\x46"             // mov r0, r12
                   "\x10\x47"sv,          // bx r2
    .resume =      "\x85\x46"             // mov sp, r0
                   "\x08\x47"sv};         // bx r1

/// In the order of `architecture`. qemu-arm gives no signals to a Cortex-M, so a larger processor
/// runs the Thumb code.
constexpr platform platforms[] = {
    {"qemu-x86_64",  "max",                    EM_X86_64,  1,    x86_64_calls,  x86_64_code},
    {"qemu-aarch64", "cortex-a53",             EM_AARCH64, 1,    generic_calls, aarch64_code},
    {"qemu-riscv32", "rv32,zba=true,zbb=true", EM_RISCV,   4096, generic_calls, rv32_code},
    {"qemu-riscv64", "rv64,zba=true,zbb=true", EM_RISCV,   1,    generic_calls, rv64_code},
    {"qemu-arm",     "max",                    EM_ARM,     4096, arm_calls,     thumb_code},
    {"qemu-arm",     "max",                    EM_ARM,     4096, arm_calls,     thumb_code},
};

// clang-format on

} // namespace

const platform& platform_of(architecture isa) { return platforms[static_cast<std::size_t>(isa)]; }

} // namespace cross
