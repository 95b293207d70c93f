// The library routines that RISC-V code with F and D calls. They are compiled with M.
#pragma once

// clang-format off
typedef long long s64;

int __mulsi3(int a, int b) { return (int)((unsigned)a * (unsigned)b); }
int __divsi3(int a, int b) { return a / b; }
int __modsi3(int a, int b) { return a % b; }
unsigned __udivsi3(unsigned a, unsigned b) { return a / b; }
unsigned __umodsi3(unsigned a, unsigned b) { return a % b; }
u64 __muldi3(u64 a, u64 b) { return a * b; }
#if __riscv_xlen == 64
unsigned __int128 __multi3(unsigned __int128 a, unsigned __int128 b) { return a * b; }
#endif

u64 __udivdi3(u64 a, u64 b) {
    u64 remainder = 0;
    for (int i = 0; i < 64; ++i) {
        const int carries = (int)(remainder >> 63);
        remainder = remainder << 1 | a >> 63;
        a <<= 1;
        if (carries || remainder >= b) remainder -= b, a |= 1;
    }
    return a;
}
u64 __umoddi3(u64 a, u64 b) { return a - __udivdi3(a, b) * b; }

static u64 negated_if(int condition, u64 a) { return condition ? 0 - a : a; }
static u64 magnitude(s64 a) { return negated_if(a < 0, (u64)a); }
u64 __divdi3(s64 a, s64 b) { return negated_if((a < 0) != (b < 0), __udivdi3(magnitude(a), magnitude(b))); }
u64 __moddi3(s64 a, s64 b) { return negated_if(a < 0, __umoddi3(magnitude(a), magnitude(b))); }

double __floatundidf(u64 a) { return (double)(unsigned)(a >> 32) * 0x1p32 + (double)(unsigned)a; }
double __floatdidf(s64 a) { return a < 0 ? -__floatundidf(magnitude(a)) : __floatundidf((u64)a); }
// The bits that a double would lose are gathered in one that it keeps, so only the float rounds.
float __floatundisf(u64 a) { return (float)__floatundidf(a >> 53 != 0 ? (a | ((a & 0x7ff) + 0x7ff)) & ~0x7ffULL : a); }
float __floatdisf(s64 a) { return a < 0 ? -__floatundisf(magnitude(a)) : __floatundisf((u64)a); }

u64 __fixunsdfdi(double a) {
    const unsigned high = (unsigned)(a * 0x1p-32);
    return (u64)high << 32 | (unsigned)(a - (double)high * 0x1p32);
}
u64 __fixdfdi(double a) { return negated_if(a < 0, __fixunsdfdi(__builtin_fabs(a))); }
u64 __fixunssfdi(float a) { return __fixunsdfdi(a); }
u64 __fixsfdi(float a) { return __fixdfdi(a); }

// The programs have one thread. A routine traps unless it is asked for the strongest order.
#define STRONGEST(order) if (order != __ATOMIC_SEQ_CST) __builtin_trap()
#define ATOMIC(result, name, size, ...) \
    result name##size(__VA_ARGS__) __asm__("__atomic_" #name "_" #size); result name##size(__VA_ARGS__)
#define UPDATE(T, size, name, value) \
    ATOMIC(T, name, size, T* p, T v, int order) { STRONGEST(order); const T old = *p; *p = value; return old; }
#define ATOMICS(T, size) \
    ATOMIC(T, load, size, T* p, int order) { STRONGEST(order); return *p; } \
    ATOMIC(void, store, size, T* p, T v, int order) { STRONGEST(order); *p = v; } \
    ATOMIC(_Bool, compare_exchange, size, T* p, T* expected, T v, int success, int failure) { \
        STRONGEST(success); STRONGEST(failure); \
        return *p == *expected ? (*p = v, 1) : (*expected = *p, 0); \
    } \
    UPDATE(T, size, exchange, v) UPDATE(T, size, fetch_add, old + v) UPDATE(T, size, fetch_sub, old - v) \
    UPDATE(T, size, fetch_and, old & v) UPDATE(T, size, fetch_or, old | v) UPDATE(T, size, fetch_xor, old ^ v)
ATOMICS(unsigned, 4)
ATOMICS(u64, 8)
// clang-format on
