// What the generated object uses. It becomes a shared library, except in a static program.
int variable[4] = {10, 11, 12, 13};
void (*on_call)(void);

int outside(int x) {
    if (on_call != 0) on_call();
    return 3 * x;
}

unsigned long long __umoddi3(unsigned long long a, unsigned long long b) {
    while (a >= b) a -= b;
    return a;
}

_Bool exchange(long long* at, long long* expected,
               long long desired) __asm__("__atomic_compare_exchange_8");
_Bool exchange(long long* at, long long* expected, long long desired) {
    const _Bool is_equal = *at == *expected;
    *expected = *at;
    if (is_equal) *at = desired;
    return is_equal;
}

long long swap_if(long long* at, long long expected,
                  long long desired) __asm__("__sync_val_compare_and_swap_8");
long long swap_if(long long* at, long long expected, long long desired) {
    exchange(at, &expected, desired);
    return expected;
}
