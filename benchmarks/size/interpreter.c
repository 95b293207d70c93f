/* A compiler from expressions to byte-code, and a stack machine that runs it. */
#include "common.h"

enum { push, load, add, subtract, multiply, divide, less, negate, skip_unless, skip, stop };

typedef struct {
    const char* text;
    uint8_t* code;
    int size, errors;
} parser;

API void write_byte(parser* p, int byte) { p->code[p->size++] = (uint8_t)byte; }

API int accept(parser* p, char wanted) {
    while (*p->text == ' ' || *p->text == '\t') p->text++;
    if (*p->text != wanted) return 0;
    p->text++;
    return 1;
}

API void expression(parser* p);

API void factor(parser* p) {
    if (accept(p, '-')) {
        factor(p);
        write_byte(p, negate);
    } else if (accept(p, '(')) {
        expression(p);
        p->errors += !accept(p, ')');
    } else if (*p->text >= 'a' && *p->text <= 'd') {
        write_byte(p, load);
        write_byte(p, *p->text++ - 'a');
    } else if (*p->text >= '0' && *p->text <= '9') {
        int value = 0;
        while (*p->text >= '0' && *p->text <= '9') value = 10 * value + *p->text++ - '0';
        write_byte(p, push);
        write_byte(p, value);
        write_byte(p, value >> 8);
    } else {
        p->errors++;
    }
}

API void term(parser* p) {
    factor(p);
    for (int code; (code = accept(p, '*') ? multiply : accept(p, '/') ? divide : 0);) {
        factor(p);
        write_byte(p, code);
    }
}

API void expression(parser* p) {
    term(p);
    for (int code; (code = accept(p, '+') ? add : accept(p, '-') ? subtract : 0) ||
                   (code = accept(p, '<') ? less : 0);) {
        term(p);
        write_byte(p, code);
    }
    if (!accept(p, '?')) return;
    write_byte(p, skip_unless);
    int first = p->size++;
    expression(p);
    p->errors += !accept(p, ':');
    write_byte(p, skip);
    int second = p->size++;
    p->code[first] = (uint8_t)(second - first);
    expression(p);
    p->code[second] = (uint8_t)(p->size - second - 1);
}

API int evaluate(const uint8_t* code, const int* variables) {
    int stack[32], *top = stack;
    for (;;) {
        switch (*code++) {
        case push: *++top = code[0] | code[1] << 8, code += 2; break;
        case load: *++top = variables[*code++]; break;
        case add: top--, top[0] += top[1]; break;
        case subtract: top--, top[0] -= top[1]; break;
        case multiply: top--, top[0] *= top[1]; break;
        case divide: top--, top[0] = top[1] ? top[0] / top[1] : 0; break;
        case less: top--, top[0] = top[0] < top[1]; break;
        case negate: *top = -*top; break;
        case skip_unless: code += *top-- ? 1 : *code + 1; break;
        case skip: code += *code + 1; break;
        default: return *top;
        }
    }
}

uint32_t run(uint32_t seed) {
    uint8_t code[128];
    parser p = {"a < b ? (a + 300) * -c / (d + 1) : (c < 40 ? b - a * 7 : 1000 / d)", code, 0, 0};
    expression(&p);
    write_byte(&p, stop);
    uint32_t sum = (uint32_t)p.errors;
    for (int i = 0; i < 100; i++) {
        int variables[4];
        for (int j = 0; j < 4; j++) variables[j] = (int)(next_random(&seed) % 100);
        sum = mix(sum, (uint32_t)evaluate(code, variables));
    }
    return sum;
}
