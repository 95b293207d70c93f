// Runs the cases that write_cases.cpp wrote, on Linux and with no C library. It names each function
// that gives a wrong result, and exits with 1 if there is one.
typedef unsigned long long cell;

static long system_call(long number, long first, long second, long third) {
    register long a0 __asm__("a0") = first;
    register long a1 __asm__("a1") = second;
    register long a2 __asm__("a2") = third;
    register long a7 __asm__("a7") = number;
    __asm__ volatile("ecall" : "+r"(a0) : "r"(a1), "r"(a2), "r"(a7) : "memory");
    return a0;
}

static int is_nan(cell bits, int width) {
    if (width == 32) return (bits & 0x7fffffff) > 0x7f800000;
    return width == 64 && bits << 1 > 0x7ffULL << 53;
}

/// A float result has that width, and may be any NaN in place of another.
static int passes(void (*function)(cell*), const cell (*cases)[4], long count, int width) {
    for (long i = 0; i != count; ++i) {
        cell cells[4] = {cases[i][0], cases[i][1], 0, 0};
        function(cells);
        if (is_nan(cells[2], width) && is_nan(cases[i][2], width)) continue;
        if (cells[2] != cases[i][2] || cells[3] != cases[i][3]) return 0;
    }
    return count != 0;
}

// clang-format off
#define BEGIN(function, float_width) {                   \
    void function(cell*);                                \
    void (*const tested)(cell*) = function;              \
    static const char complaint[] = #function " fails\n"; \
    const int width = float_width;                       \
    static const cell cases[][4] = {
#define END };                                                    \
    if (!passes(tested, cases, sizeof cases / sizeof *cases, width)) { \
        system_call(64, 2, (long)complaint, sizeof complaint - 1); \
        status = 1;                                               \
    }                                                             \
}
// clang-format on

void _start(void) {
    int status = 0;
#include "cases.inc"
    system_call(93, status, 0, 0);
}
