/* Merge sort of n random integers. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static int64_t seed;
static int64_t *a, *spare;

static int64_t next_random(int64_t limit)
{
    seed = seed * 48271 % 2147483647;
    return seed % limit;
}

static void merge(int64_t low, int64_t middle, int64_t high)
{
    int64_t i = low;
    int64_t j = middle + 1;
    int64_t k = low;
    while (i <= middle && j <= high) {
        if (a[i] <= a[j]) {
            spare[k] = a[i];
            i++;
        } else {
            spare[k] = a[j];
            j++;
        }
        k++;
    }
    while (i <= middle) {
        spare[k] = a[i];
        i++;
        k++;
    }
    while (j <= high) {
        spare[k] = a[j];
        j++;
        k++;
    }
    for (int64_t m = low; m <= high; m++)
        a[m] = spare[m];
}

static void sort(int64_t low, int64_t high)
{
    if (low < high) {
        int64_t middle = (low + high) / 2;
        sort(low, middle);
        sort(middle + 1, high);
        merge(low, middle, high);
    }
}

int main(void)
{
    int64_t n;
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    seed = 1;
    a = calloc(n, sizeof *a);
    spare = calloc(n, sizeof *spare);
    for (int64_t i = 0; i < n; i++)
        a[i] = next_random(1000000000);
    sort(0, n - 1);
    int64_t checksum = 0;
    for (int64_t i = 0; i < n; i++)
        checksum = (checksum * 31 + a[i]) % 1000000007;
    printf("%" PRId64 "\n", checksum);
    return 0;
}
