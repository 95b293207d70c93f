/* Three sorts and a search. */
#include "common.h"

typedef int (*order)(int, int);

API void insertion_sort(int* items, int count, order before) {
    for (int i = 1; i < count; i++) {
        int moved = items[i], j = i;
        for (; j > 0 && before(moved, items[j - 1]); j--) items[j] = items[j - 1];
        items[j] = moved;
    }
}

API void quick_sort(int* items, int count, order before) {
    while (count > 8) {
        int pivot = items[count / 2], low = 0, high = count - 1;
        while (low <= high) {
            while (before(items[low], pivot)) low++;
            while (before(pivot, items[high])) high--;
            if (low > high) break;
            int held = items[low];
            items[low++] = items[high];
            items[high--] = held;
        }
        quick_sort(items, high + 1, before);
        items += low;
        count -= low;
    }
    insertion_sort(items, count, before);
}

API void sift_down(int* items, int root, int count) {
    int value = items[root];
    for (int child; (child = 2 * root + 1) < count; root = child) {
        if (child + 1 < count && items[child + 1] > items[child]) child++;
        if (items[child] <= value) break;
        items[root] = items[child];
    }
    items[root] = value;
}

API void heap_sort(int* items, int count) {
    for (int i = count / 2; i-- > 0;) sift_down(items, i, count);
    while (--count > 0) {
        int top = items[0];
        items[0] = items[count];
        items[count] = top;
        sift_down(items, 0, count);
    }
}

API void merge_sort(int* items, int* spare, int count) {
    if (count < 2) return;
    int half = count / 2, left = 0, right = half;
    merge_sort(items, spare, half);
    merge_sort(items + half, spare, count - half);
    for (int i = 0; i < count; i++) {
        int from_left = right == count || (left < half && items[left] <= items[right]);
        spare[i] = from_left ? items[left++] : items[right++];
    }
    for (int i = 0; i < count; i++) items[i] = spare[i];
}

API int lower_bound(const int* items, int count, int wanted) {
    int low = 0;
    while (low < count) {
        int middle = (low + count) / 2;
        if (items[middle] < wanted) low = middle + 1;
        else count = middle;
    }
    return low;
}

static int ascending(int a, int b) { return a < b; }
static int by_last_digits(int a, int b) { return a % 100 < b % 100; }

uint32_t run(uint32_t seed) {
    int items[200], spare[200];
    uint32_t sum = 0;
    for (int round = 0; round < 4; round++) {
        for (int i = 0; i < 200; i++) items[i] = (int)(next_random(&seed) % 5000);
        if (round < 2) quick_sort(items, 200, round ? ascending : by_last_digits);
        if (round == 2) heap_sort(items, 200);
        if (round == 3) merge_sort(items, spare, 200);
        for (int i = 0; i < 200; i++) sum = mix(sum, (uint32_t)items[i]);
        sum += (uint32_t)lower_bound(items, 200, 2500);
    }
    return sum;
}
