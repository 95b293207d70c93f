// Runs pieces of code, each from a given state until it raises a signal. It reads `struct state`s,
// and writes each back as the signal left it. The kernel or the emulator loads and saves every
// register, so nothing here depends on ctisel. It is built for each architecture, without a libc.

typedef unsigned long word;
typedef unsigned long long u64;

// As in probe.hpp.
enum { code_address = 0x20000000, data_address = 0x20001000 };
struct state {
    u64 general[32], floats[32], stack_pointer, flags, next_instruction, signal;
    unsigned char code[256], data[96];
};

// The offsets are those of Linux's struct ucontext.
#define AT(offset) ((word*)(context + (offset)))

#if defined(__x86_64__)

enum { call_read = 0, call_write = 1, call_mmap = 9, call_sigaction = 13, call_sigaltstack = 131,
       call_exit = 231, bank_size = 16, flag_bits = 0x8d5 };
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
static void flush_code(void) {}

#else

enum { call_read = 63, call_write = 64, call_mmap = 222, call_sigaction = 134,
       call_sigaltstack = 132, call_exit = 94, bank_size = 32 };
#define CLOBBERED "memory"
#define RESTORER 0, 0

#if defined(__aarch64__)

static const word flag_bits = 0xf0000000;
#define GENERAL(n) AT(184)[n]
#define FLOAT(n) AT(480)[2 * (n)]
#define STACK_POINTER GENERAL(31)
#define NEXT_INSTRUCTION AT(440)[0]
#define FLAGS AT(448)[0]
#define SYSTEM_CALL "svc 0"
#define REGISTERS(use) use("x8", "x0", "x0", "x1", "x2", "x3", "x4", "x5")
static void flush_code(void) {
    for (word line = code_address; line < code_address + 256; line += 16)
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
static void flush_code(void) { __asm__ volatile("fence.i" : : : "memory"); }

#endif
#endif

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

static void require(int condition, word status) {
    if (!condition) system_call(call_exit, status, 0, 0, 0);
}

static void copy(volatile unsigned char* to, const unsigned char* from, word size) {
    for (word i = 0; i < size; ++i) to[i] = from[i];
}

static struct state current;
static int has_started;

static void report(int signal, char* context) {
    for (int n = 0; n < bank_size; ++n) {
        current.general[n] = GENERAL(n);
        current.floats[n] = FLOAT(n);
    }
    current.stack_pointer = STACK_POINTER;
    current.flags = FLAGS;
    current.next_instruction = NEXT_INSTRUCTION;
    current.signal = (u64)signal;
    copy(current.data, (unsigned char*)data_address, sizeof current.data);
    require(system_call(call_write, 1, (word)&current, sizeof current, 0) == sizeof current, 1);
}

static void load_next(char* context) {
    const word size = system_call(call_read, 0, (word)&current, sizeof current, 0);
    require(size == sizeof current, size != 0);
    for (int n = 0; n < bank_size; ++n) {
        GENERAL(n) = (word)current.general[n];
        FLOAT(n) = current.floats[n];
    }
    STACK_POINTER = (word)current.stack_pointer;
    FLAGS = (FLAGS & ~(word)flag_bits) | ((word)current.flags & flag_bits);
    NEXT_INSTRUCTION = code_address;
    copy((unsigned char*)code_address, current.code, sizeof current.code);
    copy((unsigned char*)data_address, current.data, sizeof current.data);
    flush_code();
}

static void on_signal(int signal, void* information, char* context) {
    (void)information;
    if (has_started) report(signal, context);
    has_started = 1;
    load_next(context);
}

void _start(void) {
    static char signal_stack[1 << 17];
    static const word stack[] = {(word)signal_stack, 0, sizeof signal_stack};
    enum { with_information = 4, on_own_stack = 0x08000000, any_access = 7, fixed_anonymous = 0x32 };
    static const word action[5] = {(word)on_signal, with_information | on_own_stack | RESTORER};
    require(system_call(call_mmap, code_address, 8192, any_access, fixed_anonymous) == code_address, 1);
    require(system_call(call_sigaltstack, (word)stack, 0, 0, 0) == 0, 1);
    for (word signal = 4; signal <= 11; ++signal) // SIGILL to SIGSEGV
        system_call(call_sigaction, signal, (word)action, 0, 8);
    __builtin_trap();
}
