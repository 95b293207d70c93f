/* Linear equations, a Fourier transform and a filter, in floating point. */
#include "common.h"

enum { order = 6, points = 64 };

API int solve(double rows[][order + 1], double* solution) {
    for (int column = 0; column < order; column++) {
        int pivot = column;
        for (int row = column + 1; row < order; row++)
            if (__builtin_fabs(rows[row][column]) > __builtin_fabs(rows[pivot][column])) pivot = row;
        if (rows[pivot][column] == 0) return 0;
        for (int i = column; i <= order; i++) {
            double held = rows[pivot][i];
            rows[pivot][i] = rows[column][i];
            rows[column][i] = held;
        }
        for (int row = column + 1; row < order; row++) {
            double factor = rows[row][column] / rows[column][column];
            for (int i = column; i <= order; i++) rows[row][i] -= factor * rows[column][i];
        }
    }
    for (int row = order; row-- > 0;) {
        double rest = rows[row][order];
        for (int i = row + 1; i < order; i++) rest -= rows[row][i] * solution[i];
        solution[row] = rest / rows[row][row];
    }
    return 1;
}

API float sine(float angle) {
    float sum = 0, term = angle;
    for (int i = 2; i < 20; i += 2) {
        sum += term;
        term *= -angle * angle / (float)(i * (i + 1));
    }
    return sum;
}

API void transform(float* real, float* imaginary, int count) {
    for (int i = 1, j = 0; i < count; i++) {
        int bit = count >> 1;
        for (; j & bit; bit >>= 1) j ^= bit;
        j ^= bit;
        if (i >= j) continue;
        float a = real[i], b = imaginary[i];
        real[i] = real[j], imaginary[i] = imaginary[j];
        real[j] = a, imaginary[j] = b;
    }
    for (int half = 1; half < count; half *= 2) {
        for (int k = 0; k < half; k++) {
            float angle = -3.14159265f * (float)k / (float)half;
            float s = sine(angle), c = sine(angle + 1.57079633f);
            for (int i = k; i < count; i += 2 * half) {
                float a = real[i + half] * c - imaginary[i + half] * s;
                float b = real[i + half] * s + imaginary[i + half] * c;
                real[i + half] = real[i] - a, imaginary[i + half] = imaginary[i] - b;
                real[i] += a, imaginary[i] += b;
            }
        }
    }
}

typedef struct {
    float forward[3], back[2], state[2];
} biquad;

API float filter(biquad* it, float sample) {
    float result = it->forward[0] * sample + it->state[0];
    it->state[0] = it->forward[1] * sample - it->back[0] * result + it->state[1];
    it->state[1] = it->forward[2] * sample - it->back[1] * result;
    return result > 100 ? 100 : result < -100 ? -100 : result;
}

static biquad low_pass = {{0.2f, 0.4f, 0.2f}, {-0.37f, 0.2f}, {0, 0}};

uint32_t run(uint32_t seed) {
    double rows[order][order + 1], solution[order];
    float real[points], imaginary[points];
    for (int i = 0; i < order; i++)
        for (int j = 0; j <= order; j++) rows[i][j] = next_random(&seed) % 100;
    uint32_t sum = (uint32_t)solve(rows, solution);
    for (int i = 0; i < points; i++) {
        real[i] = filter(&low_pass, (float)(next_random(&seed) % 300) - 150);
        imaginary[i] = (float)solution[i % order];
    }
    transform(real, imaginary, points);
    for (int i = 0; i < points; i++) sum = mix(sum, (uint32_t)(int)(real[i] * imaginary[i]));
    return sum;
}
