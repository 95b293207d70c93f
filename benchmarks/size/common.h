/* What the programs share. They use no library, and each `run` returns a checksum. */
#include <stddef.h>
#include <stdint.h>

/* Keeps the optimiser from fitting a function to its one caller here. */
#define API __attribute__((noinline, used))

static inline uint32_t next_random(uint32_t* state) {
    *state = *state * 1664525u + 1013904223u;
    return *state >> 8;
}

static inline uint32_t mix(uint32_t sum, uint32_t value) { return (sum ^ value) * 16777619u; }
