// Loops, phis, calls, frames, addressing, volatile accesses and floats.
extern long calls;
void fill(int* values, int count);

unsigned greatest_divisor(unsigned a, unsigned b) {
    while (b != 0) {
        const unsigned rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

long fibonacci(int n) {
    ++calls;
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

void sort(int* values, long count) {
    for (long i = 1; i < count; ++i) {
        const int moved = values[i];
        long j = i;
        for (; j > 0 && values[j - 1] > moved; --j) values[j] = values[j - 1];
        values[j] = moved;
    }
}

int median_of_nine(void) {
    int values[9];
    int* volatile first = values;
    fill(first, 9);
    sort(first, 9);
    return first[4];
}

double polynomial(const float* terms, long count, double x) {
    double sum = 0.5;
    for (long i = 0; i < count; ++i) sum = sum * x + terms[i];
    return sum < 0 ? -sum : sum;
}
