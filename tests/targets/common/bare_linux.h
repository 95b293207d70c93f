// Linux without a libc, on each architecture: system calls, and the registers that a signal saves.
// A handler that changes those registers decides where the program goes on, and in what state.
#pragma once

// clang-format off
typedef unsigned long word;
typedef unsigned long long u64;

// The offsets are those of Linux's struct ucontext.
#define AT(offset) ((word*)(context + (offset)))

#if defined(__x86_64__)

enum { call_read = 0, call_write = 1, call_mmap = 9, call_sigaction = 13, call_sigaltstack = 131,
       call_setitimer = 38, call_clone = 56, call_exit = 231, bank_size = 16, flag_bits = 0x8d5 };
static const int slots[] = {13, 14, 12, 11, 15, 10, 9, 8, 0, 1, 2, 3, 4, 5, 6, 7};
#define GENERAL(n) AT(40)[slots[n]]
#define FLOAT(n) ((u64*)(*AT(224) + 160))[2 * (n)]
#define STACK_POINTER GENERAL(4)
#define NEXT_INSTRUCTION AT(40)[16]
#define FLAGS AT(40)[17]
#define SYSTEM_CALL "syscall"
#define REGISTERS(use) use("rax", "rax", "rdi", "rsi", "rdx", "r10", "r8", "r9")
#define CLOBBERED "memory", "rcx", "r11"
__asm__("return_from_signal: mov $15, %eax; syscall");
void return_from_signal(void);
#define RESTORER 0x04000000, (word)return_from_signal
static void flush_code(word start, word size) {}

#elif defined(__arm__)

enum { call_read = 3, call_write = 4, call_mmap = 192, call_sigaction = 174, call_sigaltstack = 186,
       call_setitimer = 104, call_clone = 120, call_exit = 248, bank_size = 32 };
static const word flag_bits = 0xf0000000;
static word no_register;
#define GENERAL(n) (*((n) < 15 ? AT(32) + (n) : &no_register))
#define FLOAT(n) AT(240)[n]
#define STACK_POINTER GENERAL(13)
#define NEXT_INSTRUCTION AT(92)[0]
#define FLAGS AT(96)[0]
#define RESTORER 0, 0
// The number goes in r7, which a compiler may keep as its frame pointer.
__attribute__((naked, noinline)) static word system_call(word n, word a, word b, word c, word d) {
    __asm__(".syntax unified; push {r4, r5, r7, lr}; movs r7, r0; movs r0, r1; movs r1, r2; movs r2, r3;"
            "ldr r3, [sp, #16]; movs r5, #0; mvns r4, r5; svc 0; pop {r4, r5, r7, pc}");
}
static void flush_code(word start, word size) { system_call(0xf0002, start, start + size, 0, 0); }

#else

enum { call_read = 63, call_write = 64, call_mmap = 222, call_sigaction = 134,
       call_sigaltstack = 132, call_setitimer = 103, call_clone = 220, call_exit = 94, bank_size = 32 };
#define CLOBBERED "memory"
#define RESTORER 0, (word)-1

#if defined(__aarch64__)

static const word flag_bits = 0xf0000000;
#define GENERAL(n) AT(184)[n]
#define FLOAT(n) AT(480)[2 * (n)]
#define STACK_POINTER GENERAL(31)
#define NEXT_INSTRUCTION AT(440)[0]
#define FLAGS AT(448)[0]
#define SYSTEM_CALL "svc 0"
#define REGISTERS(use) use("x8", "x0", "x0", "x1", "x2", "x3", "x4", "x5")
static void flush_code(word start, word size) {
    for (word line = start; line < start + size; line += 16)
        __asm__ volatile("dc cvau, %0; dsb ish; ic ivau, %0; dsb ish; isb" : : "r"(line) : "memory");
}

#else

static const word flag_bits = 0;
static word no_flags;
#define CONTEXT_START (sizeof(word) == 8 ? 176 : 160)
#define GENERAL(n) AT(CONTEXT_START)[n] // The program counter has the place of x0.
#define FLOAT(n) ((u64*)&GENERAL(32))[n]
#define STACK_POINTER GENERAL(2)
#define NEXT_INSTRUCTION GENERAL(0)
#define FLAGS no_flags
#define SYSTEM_CALL "ecall"
#define REGISTERS(use) use("a7", "a0", "a0", "a1", "a2", "a3", "a4", "a5")
static void flush_code(word start, word size) { __asm__ volatile("fence.i" : : : "memory"); }

#endif
#endif

#ifdef SYSTEM_CALL
#define BIND(N, RESULT, A, B, C, D, E, F)                                                          \
    register word in_n __asm__(N) = n, in_a __asm__(A) = a, in_b __asm__(B) = b,                   \
                       in_c __asm__(C) = c, in_d __asm__(D) = d, in_e __asm__(E) = (word)-1,       \
                       in_f __asm__(F) = 0, result __asm__(RESULT)

static word system_call(word n, word a, word b, word c, word d) {
    REGISTERS(BIND);
    __asm__ volatile(SYSTEM_CALL
                     : "=r"(result)
                     : "r"(in_n), "r"(in_a), "r"(in_b), "r"(in_c), "r"(in_d), "r"(in_e), "r"(in_f)
                     : CLOBBERED);
    return result;
}
#endif

static void require(int condition, word status) {
    if (!condition) system_call(call_exit, status, 0, 0, 0);
}

static void map_memory(word address, word size) {
    enum { any_access = 7, fixed_anonymous = 0x32 };
    require(system_call(call_mmap, address, size, any_access, fixed_anonymous) == address, 1);
}

enum { timer_signal = 26 }; // SIGVTALRM

// The handler has a stack of its own, and no signal interrupts it.
static void catch_signals(void (*handler)(int signal, void* information, char* context)) {
    static char signal_stack[1 << 17];
    static const word stack[] = {(word)signal_stack, 0, sizeof signal_stack};
    enum { with_information = 4, on_own_stack = 0x08000000 };
    const word action[] = {(word)handler, with_information | on_own_stack | RESTORER, (word)-1, (word)-1};
    require(system_call(call_sigaltstack, (word)stack, 0, 0, 0) == 0, 1);
    for (word signal = 4; signal <= 11; ++signal) // SIGILL to SIGSEGV
        system_call(call_sigaction, signal, (word)action, 0, 8);
    system_call(call_sigaction, timer_signal, (word)action, 0, 8);
}
// clang-format on
