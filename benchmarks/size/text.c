/* A small printf, a pattern matcher, an edit distance and a UTF-8 decoder. */
#include "common.h"
#include <stdarg.h>

API char* put_number(char* out, uint32_t value, uint32_t base, int width, char padding) {
    char digits[32];
    int count = 0;
    do digits[count++] = "0123456789abcdef"[value % base];
    while (value /= base);
    while (width-- > count) *out++ = padding;
    while (count) *out++ = digits[--count];
    return out;
}

API int format(char* start, const char* pattern, ...) {
    va_list rest;
    va_start(rest, pattern);
    char* out = start;
    for (; *pattern; pattern++) {
        if (*pattern != '%') {
            *out++ = *pattern;
            continue;
        }
        char padding = *++pattern == '0' ? '0' : ' ';
        int width = 0;
        while (*pattern >= '0' && *pattern <= '9') width = 10 * width + *pattern++ - '0';
        if (*pattern == 'd') {
            int value = va_arg(rest, int);
            if (value < 0) *out++ = '-';
            out = put_number(out, (uint32_t)(value < 0 ? -value : value), 10, width, padding);
        } else if (*pattern == 'x') {
            out = put_number(out, va_arg(rest, uint32_t), 16, width, padding);
        } else if (*pattern == 's') {
            for (const char* text = va_arg(rest, const char*); *text;) *out++ = *text++;
        } else {
            *out++ = *pattern;
        }
    }
    va_end(rest);
    *out = 0;
    return (int)(out - start);
}

API int matches(const char* pattern, const char* text) {
    for (; *pattern; pattern++, text++) {
        if (*pattern == '*') {
            do
                if (matches(pattern + 1, text)) return 1;
            while (*text++);
            return 0;
        }
        if (*pattern == '[') {
            int found = 0;
            for (pattern++; *pattern != ']'; pattern += 3)
                found |= *text >= pattern[0] && *text <= pattern[2];
            if (!found) return 0;
        } else if (!*text || (*pattern != '?' && *pattern != *text)) {
            return 0;
        }
    }
    return !*text;
}

API int edit_distance(const char* a, const char* b, int b_size) {
    int row[65];
    for (int j = 0; j <= b_size; j++) row[j] = j;
    for (; *a; a++) {
        int diagonal = row[0]++;
        for (int j = 1; j <= b_size; j++) {
            int best = diagonal + (*a != b[j - 1]);
            diagonal = row[j];
            if (diagonal + 1 < best) best = diagonal + 1;
            if (row[j - 1] + 1 < best) best = row[j - 1] + 1;
            row[j] = best;
        }
    }
    return row[b_size];
}

API uint32_t decode_utf8(const uint8_t** text) {
    uint32_t code = *(*text)++;
    if (code < 0x80) return code;
    if (code < 0xC2 || code > 0xF4) return 0xFFFD;
    int more = code < 0xE0 ? 1 : code < 0xF0 ? 2 : 3;
    for (code &= 0x3Fu >> more; more--; code = code << 6 | (*(*text)++ & 0x3Fu))
        if ((**text & 0xC0) != 0x80) return 0xFFFD;
    return code;
}

uint32_t run(uint32_t seed) {
    char line[64];
    uint32_t sum = 0;
    for (int i = 0; i < 50; i++) {
        uint32_t value = next_random(&seed);
        int size = format(line, "%s=%5d %08x%%", "\xC3\xA9t\xE2\x82\xAC", i * 37 - 900, value);
        sum = mix(sum, (uint32_t)(matches("*=-*[0-9a-c]?", line) + edit_distance("t=1 0", line, size)));
        for (const uint8_t* at = (const uint8_t*)line; *at;) sum = mix(sum, decode_utf8(&at));
    }
    return sum;
}
