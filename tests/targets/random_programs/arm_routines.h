// The routines that Arm code calls and that neither libgcc nor newlib has. The programs have one
// thread.
// clang-format off
#define SYNC(T, size, name, ...) \
    T name##size(__VA_ARGS__) __asm__("__sync_" #name "_" #size); T name##size(__VA_ARGS__)
#define UPDATE(T, size, name, value) SYNC(T, size, name, T* p, T v) { const T old = *p; *p = value; return old; }
#define ATOMICS(T, size) \
    SYNC(T, size, val_compare_and_swap, T* p, T expected, T v) { const T old = *p; if (old == expected) *p = v; return old; } \
    UPDATE(T, size, lock_test_and_set, v) UPDATE(T, size, fetch_and_add, old + v) UPDATE(T, size, fetch_and_sub, old - v) \
    UPDATE(T, size, fetch_and_and, old & v) UPDATE(T, size, fetch_and_or, old | v) UPDATE(T, size, fetch_and_xor, old ^ v)

ATOMICS(unsigned, 4)
ATOMICS(u64, 8)
// clang-format on
