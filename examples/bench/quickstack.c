/* Quicksort of n random integers, with a stack, a median of three and a last insertion sort. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static int64_t seed;
static int64_t *a;
static int64_t stack[400];
static int64_t top;

static int64_t next_random(int64_t limit)
{
    seed = seed * 48271 % 2147483647;
    return seed % limit;
}

static void exchange(int64_t i, int64_t j)
{
    int64_t t = a[i];
    a[i] = a[j];
    a[j] = t;
}

static int64_t partition(int64_t low, int64_t high)
{
    int64_t middle = (low + high) / 2;
    if (a[middle] < a[low])
        exchange(low, middle);
    if (a[high] < a[low])
        exchange(low, high);
    if (a[high] < a[middle])
        exchange(middle, high);
    exchange(middle, high - 1);
    int64_t pivot = a[high - 1];
    int64_t i = low;
    int64_t j = high - 1;
    while (i < j) {
        i++;
        while (a[i] < pivot)
            i++;
        j--;
        while (a[j] > pivot)
            j--;
        if (i < j)
            exchange(i, j);
    }
    exchange(i, high - 1);
    return i;
}

static void push(int64_t low, int64_t high)
{
    if (high - low > 10) {
        stack[top] = low;
        stack[top + 1] = high;
        top += 2;
    }
}

static void sort(int64_t n)
{
    push(0, n - 1);
    while (top > 0) {
        top -= 2;
        int64_t low = stack[top];
        int64_t high = stack[top + 1];
        int64_t p = partition(low, high);
        push(low, p - 1);
        push(p + 1, high);
    }
    for (int64_t i = 1; i < n; i++) {
        int64_t x = a[i];
        int64_t j = i;
        while (j > 0 && a[j - 1] > x) {
            a[j] = a[j - 1];
            j--;
        }
        a[j] = x;
    }
}

int main(void)
{
    int64_t n;
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    seed = 1;
    a = calloc(n, sizeof *a);
    for (int64_t i = 0; i < n; i++)
        a[i] = next_random(1000000000);
    sort(n);
    int64_t checksum = 0;
    for (int64_t i = 0; i < n; i++)
        checksum = (checksum * 31 + a[i]) % 1000000007;
    printf("%" PRId64 "\n", checksum);
    return 0;
}
