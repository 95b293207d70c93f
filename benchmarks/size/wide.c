/* Long numbers and a hash, in 64-bit arithmetic. */
#include "common.h"

enum { digits = 8 };

API uint32_t add_product(uint32_t* sum, const uint32_t* number, uint32_t factor, int count) {
    uint64_t carry = 0;
    for (int i = 0; i < count; i++) {
        carry += sum[i] + (uint64_t)number[i] * factor;
        sum[i] = (uint32_t)carry;
        carry >>= 32;
    }
    return (uint32_t)carry;
}

API int subtract(uint32_t* from, const uint32_t* number, int count) {
    int64_t borrow = 0;
    for (int i = 0; i < count; i++) {
        borrow += (int64_t)from[i] - number[i];
        from[i] = (uint32_t)borrow;
        borrow >>= 32;
    }
    return (int)borrow;
}

API int compare(const uint32_t* a, const uint32_t* b, int count) {
    while (count--)
        if (a[count] != b[count]) return a[count] < b[count] ? -1 : 1;
    return 0;
}

API void multiply(uint32_t* product, const uint32_t* a, const uint32_t* b, int count) {
    for (int i = 0; i < count; i++) product[i] = 0;
    for (int i = 0; i < count; i++) product[i + count] = add_product(product + i, a, b[i], count);
}

API uint64_t common_divisor(uint64_t a, uint64_t b) {
    int twos = 0;
    for (; ((a | b) & 1) == 0; twos++) a >>= 1, b >>= 1;
    while (a != b) {
        if ((a & 1) == 0) a >>= 1;
        else if ((b & 1) == 0) b >>= 1;
        else if (a > b) a -= b;
        else b -= a;
    }
    return a << twos;
}

static uint64_t rotate(uint64_t value, int count) { return value << count | value >> (64 - count); }

API void stir(uint64_t* v) {
    v[0] += v[1], v[1] = rotate(v[1], 13) ^ v[0], v[0] = rotate(v[0], 32);
    v[2] += v[3], v[3] = rotate(v[3], 16) ^ v[2];
    v[0] += v[3], v[3] = rotate(v[3], 21) ^ v[0];
    v[2] += v[1], v[1] = rotate(v[1], 17) ^ v[2], v[2] = rotate(v[2], 32);
}

API uint64_t hash(const uint32_t* words, int count, uint64_t key) {
    uint64_t v[4] = {key, ~key, key * 0x9E3779B97F4A7C15u, (uint64_t)count};
    for (int i = 0; i + 1 < count; i += 2) {
        uint64_t block = words[i] | (uint64_t)words[i + 1] << 32;
        v[3] ^= block;
        stir(v);
        v[0] ^= block;
    }
    stir(v);
    return v[0] ^ v[1] ^ v[2] ^ v[3];
}

uint32_t run(uint32_t seed) {
    uint32_t a[digits], b[digits], product[2 * digits];
    uint64_t sum = seed;
    for (int round = 0; round < 20; round++) {
        for (int i = 0; i < digits; i++) a[i] = next_random(&seed) * 257, b[i] = seed;
        if (compare(a, b, digits) > 0) subtract(a, b, digits);
        multiply(product, a, b, digits);
        sum = hash(product, 2 * digits, sum);
        sum += common_divisor(sum | 256, (uint64_t)a[0] * 360 + 360);
    }
    return (uint32_t)(sum ^ sum >> 32);
}
