// Runs pieces of code, each from a given state until it raises a signal. It reads `struct state`s,
// and writes each back as the signal left it. The kernel or the emulator loads and saves every
// register, so nothing here depends on ctisel. It is built for each architecture, without a libc.

#include "bare_linux.h"

// As in probe.hpp.
enum { code_address = 0x20000000, data_address = 0x20001000 };
struct state {
    u64 general[32], floats[32], stack_pointer, flags, next_instruction, signal;
    unsigned char code[256], data[96];
};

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
    flush_code(code_address, sizeof current.code);
}

static void on_signal(int signal, void* information, char* context) {
    (void)information;
    if (has_started) report(signal, context);
    has_started = 1;
    load_next(context);
}

void _start(void) {
    map_memory(code_address, 8192);
    catch_signals(on_signal);
    __builtin_trap();
}
