#include <stdio.h>

unsigned greatest_divisor(unsigned a, unsigned b);
long fibonacci(int n);
int median_of_nine(void);
double polynomial(const float* terms, long count, double x);

long calls;

void fill(int* values, int count) {
    for (int i = 0; i < count; ++i) values[i] = i * 37 % 23 - 9;
}

int main(void) {
    const float terms[] = {1.5F, -20, 0.25F};
    const long number = fibonacci(20);
    printf("%u %ld %ld %d %g\n", greatest_divisor(1071, 462), number, calls, median_of_nine(),
           polynomial(terms, 3, 3));
}
