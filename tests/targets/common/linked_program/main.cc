// Uses the object that object_files.cpp generates. It exits with the line of the first failure.
#define CHECK(condition)                                                                           \
    if (!(condition)) return __LINE__

extern "C" {
extern int variable[4];
extern void (*on_call)();
int outside(int);

extern int counter;
extern const char letters[];
extern void* const table[3];
extern char zeros[100000];
int call_out(int, double);
int* address_in_variable();
int jump_out(int);
int read_variable();
void* address_of_outside();
void* address_of_call_out();
void* address_of_missing();
void bump();
int call_replaceable();
int replaceable() { return 2; }
unsigned long long modulo(unsigned long long, unsigned long long);
int jump_outside(int);
long long exchange_zero(long long*, long long);
}

#if __cpp_exceptions
/// Each value lives in a callee-saved register, which the unwinder must restore.
[[gnu::noinline]] static bool survives_a_throw() {
    static volatile int number = 7;
    static volatile double fraction = 0.5;
    const int a = number, b = number + 1, c = number + 2, d = number + 3, e = number + 4;
    const double x = fraction, y = fraction * 3;
    __asm__ volatile("" : : "r"(a), "r"(b), "r"(c), "r"(d), "r"(e));
    on_call = [] { throw 42; };
    try {
        call_out(5, 2.0);
    } catch (int thrown) {
        return thrown == 42 && a == 7 && b == 8 && c == 9 && d == 10 && e == 11 && x + y == 2.0;
    }
    return false;
}
#endif

static int run() {
    CHECK(call_out(0, 2.0) == -1);
    CHECK(call_out(5, 2.0) == 3 * 10 + (5 + 6 + 7 + 8 + 9 + 10) + 5 + 2 + 4);
    CHECK(jump_out(4) == 12);
    CHECK(address_in_variable() == &variable[3]);
    variable[2] = 99;
    CHECK(read_variable() == 99);
    CHECK(address_of_outside() == (void*)outside);
    CHECK(address_of_call_out() == (void*)call_out);
    CHECK(address_of_missing() == nullptr);
    counter += 100;
    bump();
    CHECK(counter == 108);
    CHECK(call_replaceable() == 2);
    CHECK(modulo(0x300000005, 0x100000000) == 5);
    CHECK(jump_outside(7) == 21);
    long long cell = 0;
    CHECK(exchange_zero(&cell, 1LL << 40) == 0 && exchange_zero(&cell, 1) == 1LL << 40);
    CHECK(table[0] == (void*)outside && table[1] == letters + 2 && letters[2] == 'c');
    CHECK(((int (*)(int))table[2])(21) == 42);
    static char* volatile start = zeros;
    CHECK((unsigned long)start % 64 == 0 && start[0] == 0 && ++start[99999] == 1);
#if __cpp_exceptions
    CHECK(survives_a_throw());
#endif
    return 0;
}

#if __cpp_exceptions
int main() { return run(); }
#else
// Only the 32-bit targets have no C library here.
extern "C" void _start() {
    const int status = run();
#ifdef __arm__
    __asm__ volatile("mov r0, %0; movs r7, #248; svc 0" : : "r"(status) : "r0");
#else
    __asm__ volatile("mv a0, %0; li a7, 94; ecall" : : "r"(status) : "a0", "a7");
#endif
}
#endif
