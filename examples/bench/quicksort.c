/* Quicksort of n random integers. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static int64_t seed = 1;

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

static void sort(int64_t *a, int64_t m, int64_t n)
{
    if (n <= m)
        return;
    int64_t pivot = a[(m + n) / 2], i = m, j = n;
    while (i <= j) {
        while (a[i] < pivot)
            i++;
        while (a[j] > pivot)
            j--;
        if (i <= j)
            swap(&a[i++], &a[j--]);
    }
    sort(a, m, j);
    sort(a, i, n);
}

int main(void)
{
    int64_t size;
    if (scanf("%" SCNd64, &size) != 1)
        return 1;
    int64_t *numbers = malloc(size * sizeof *numbers);
    for (int64_t i = 0; i < size; i++)
        numbers[i] = next_random(1000000000);

    sort(numbers, 0, size - 1);

    int64_t checksum = 0;
    for (int64_t i = 0; i < size; i++)
        checksum = (checksum * 31 + numbers[i]) % 1000000007;
    printf("%" PRId64 "\n", checksum);
    free(numbers);
    return 0;
}
