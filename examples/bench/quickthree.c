/* Quicksort of n random integers, in three parts: below, at and above a random pivot. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static int64_t seed;
static int64_t *numbers;

static int64_t next_random(int64_t limit)
{
    seed = seed * 48271 % 2147483647;
    return seed % limit;
}

static void swap(int64_t *x, int64_t *y)
{
    int64_t t = *x;
    *x = *y;
    *y = t;
}

static void sort(int64_t *a, int64_t low, int64_t high)
{
    if (low >= high)
        return;
    int64_t pivot = a[low + next_random(high - low + 1)];
    int64_t below = low;
    int64_t above = high;
    int64_t i = low;
    while (i <= above) {
        if (a[i] < pivot)
            swap(&a[i++], &a[below++]);
        else if (a[i] > pivot)
            swap(&a[i], &a[above--]);
        else
            i++;
    }
    sort(a, low, below - 1);
    sort(a, above + 1, high);
}

int main(void)
{
    int64_t n;
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    seed = 1;
    numbers = calloc(n, sizeof *numbers);
    for (int64_t i = 0; i < n; i++)
        numbers[i] = next_random(1000000);
    sort(numbers, 0, n - 1);
    int64_t checksum = 0;
    for (int64_t i = 0; i < n; i++)
        checksum = (checksum * 31 + numbers[i]) % 1000000007;
    printf("%" PRId64 "\n", checksum);
    return 0;
}
