/* Quicksort of n random integers, with Lomuto's partition around the last element. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static int64_t seed;
static int64_t *a;

static int64_t next_random(int64_t limit)
{
    seed = seed * 48271 % 2147483647;
    return seed % limit;
}

static int64_t partition(int64_t low, int64_t high)
{
    int64_t pivot = a[high];
    int64_t i = low;
    for (int64_t j = low; j < high; j++) {
        if (a[j] < pivot) {
            int64_t t = a[i];
            a[i] = a[j];
            a[j] = t;
            i++;
        }
    }
    a[high] = a[i];
    a[i] = pivot;
    return i;
}

static void sort(int64_t low, int64_t high)
{
    if (low < high) {
        int64_t p = partition(low, high);
        sort(low, p - 1);
        sort(p + 1, high);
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
    sort(0, n - 1);
    int64_t checksum = 0;
    for (int64_t i = 0; i < n; i++)
        checksum = (checksum * 31 + a[i]) % 1000000007;
    printf("%" PRId64 "\n", checksum);
    return 0;
}
