/* Stands in for csmith's own header, which needs a C library. The module exports `checksum`. */
#include <float.h>
#include <limits.h>
#include <stdint.h>

#define assert(condition)
#define printf(...)
#define fabs __builtin_fabs
#define fabsf __builtin_fabsf
#define ldexp __builtin_ldexp
#define ldexpf __builtin_ldexpf

/* What safe_math.h expects. */
#define STATIC static
#define UNDEFINED(value) (value)
#define LOG_INDEX
#define LOG_EXEC
#define FUNC_NAME(name) (safe_##name)
#include <safe_math.h>

static uint64_t crc32_context;

static void transparent_crc(uint64_t value, const char* name, int prints) {
    crc32_context = (crc32_context ^ value) * 0x9e3779b97f4a7c15 + 1;
    crc32_context ^= crc32_context >> 29;
}

#define crc32_gentab()
#define platform_main_begin()
#define platform_main_end(sum, prints)

#define main program
static int main(void);

__attribute__((export_name("checksum"))) uint64_t checksum(void) {
    main();
    return crc32_context;
}

/* Some programs never end. Counting steps finds the same ones on every machine; a clock would not. */
static int32_t steps_left = 1000000;
#define STEP if (--steps_left < 0) __builtin_trap(); else
#define for(...) for (__VA_ARGS__) STEP
#define goto STEP goto
