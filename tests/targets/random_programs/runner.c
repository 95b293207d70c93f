// Runs programs one after the other. It reads a `struct state` and then the code, calls the code,
// and writes the state back as the program left it. Signals start and end each program, so nothing
// here depends on ctisel. It is built for each architecture, without a libc.

#include "../common/bare_linux.h"

// As in runner.hpp.
enum { code_address = 0x20080000, code_room = 0x70000, data_address = 0x20100000,
       stack_start = 0x34000000, stack_room = 0x4000000 };
enum ending { returned, trapped, crashed, timed_out, moved_stack };
struct state {
    u64 general[32], floats[32], preserved_general, preserved_floats, code_size, ending;
    unsigned char data[2048];
};

#if defined(__x86_64__)
#define TRAP "ud2"
#define RETURN_ADDRESS (*(word*)STACK_POINTER)
enum { pushed_bytes = 8 };
#elif defined(__aarch64__)
#define TRAP "udf 0"
#define RETURN_ADDRESS GENERAL(30)
enum { pushed_bytes = 0 };
#elif defined(__arm__)
#define TRAP "udf #0"
#define RETURN_ADDRESS GENERAL(14)
enum { pushed_bytes = 0 };
#else
#define TRAP "unimp"
#define RETURN_ADDRESS GENERAL(1)
enum { pushed_bytes = 0 };
#endif

#ifdef __arm__
enum { thumb_bit = 1, stack_alignment = 8 };
#else
enum { thumb_bit = 0, stack_alignment = 16 };
#endif

// The handler does the work of these two.
__asm__(".text\n.globl scramble, finish\n.balign 4\nscramble: " TRAP "\n.balign 4\nfinish: " TRAP);
extern const char scramble[], finish[];

static struct state current;
static int has_started, ticks;

static void copy(volatile u64* to, const u64* from, word bytes) {
    for (word i = 0; i < bytes / 8; ++i) to[i] = from[i];
}

static void start_next(char* context) {
    const word size = system_call(call_read, 0, (word)&current, sizeof current, 0);
    require(size == sizeof current, size != 0);
    const word code_size = (word)current.code_size;
    require(system_call(call_read, 0, code_address, code_size, 0) == code_size, 1);
    flush_code(code_address, code_size);
    copy((u64*)data_address, (u64*)current.data, sizeof current.data);
    for (int n = 0; n < bank_size; ++n) {
        GENERAL(n) = (word)current.general[n];
        FLOAT(n) = current.floats[n];
    }
    // Whatever a program reads from the stack before writing it should not depend on earlier ones.
    for (volatile u64* at = (u64*)(stack_start - 2048); at != (u64*)stack_start; ++at) *at = 0xdeadbeefdeadbeef;
    STACK_POINTER = stack_start - pushed_bytes;
    RETURN_ADDRESS = (word)finish | thumb_bit;
    NEXT_INSTRUCTION = code_address;
    ticks = 0;
}

static void report(enum ending ending, char* context) {
    for (int n = 0; n < bank_size; ++n) {
        current.general[n] = GENERAL(n);
        current.floats[n] = FLOAT(n);
    }
    current.ending = ending;
    copy((u64*)current.data, (u64*)data_address, sizeof current.data);
    require(system_call(call_write, 1, (word)&current, sizeof current, 0) == sizeof current, 1);
}

static void scramble_and_return(char* context) {
    const word back = RETURN_ADDRESS, stack = STACK_POINTER + pushed_bytes;
    for (int n = 0; n < bank_size; ++n) {
        if ((current.preserved_general >> n & 1) == 0) GENERAL(n) = (word)~current.general[n];
        if ((current.preserved_floats >> n & 1) == 0) FLOAT(n) = ~current.floats[n];
    }
    STACK_POINTER = stack;
    NEXT_INSTRUCTION = back & ~(word)thumb_bit;
}

static enum ending ending_of(int signal, char* context) {
    enum { illegal_instruction = 4, arithmetic_error = 8 };
    if (signal == timer_signal) return timed_out;
    if (NEXT_INSTRUCTION == (word)finish) return STACK_POINTER == stack_start ? returned : moved_stack;
    if (NEXT_INSTRUCTION == (word)scramble) return moved_stack;
    return signal == illegal_instruction || signal == arithmetic_error ? trapped : crashed;
}

static void on_signal(int signal, void* information, char* context) {
    (void)information;
    if (signal == timer_signal && (!has_started || ++ticks < 3)) return;
    const int is_aligned = (STACK_POINTER + pushed_bytes) % stack_alignment == 0;
    if (signal != timer_signal && NEXT_INSTRUCTION == (word)scramble && is_aligned)
        return scramble_and_return(context);
    if (has_started) report(ending_of(signal, context), context);
    has_started = 1;
    start_next(context);
}

void _start(void) {
    enum { cpu_time = 1 };
    static const word every_tenth_of_a_second[] = {0, 100000, 0, 100000};
    map_memory(code_address, code_room);
    map_memory(data_address, 4096);
    map_memory(stack_start - stack_room, stack_room);
    catch_signals(on_signal);
    require(system_call(call_setitimer, cpu_time, (word)every_tenth_of_a_second, 0, 0) == 0, 1);
    __builtin_trap();
}

#ifdef __arm__
#include "arm_routines.h"
#endif

#ifdef __riscv
#include "riscv_routines.h"
#endif
