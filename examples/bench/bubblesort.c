/* Bubble sort of n random integers, until a pass changes nothing. */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static int64_t seed;
static int64_t *numbers;

static int64_t next_random(int64_t limit)
{
    seed = seed * 48271 % 2147483647;
    return seed % limit;
}

static void sort(int64_t *a, int64_t n)
{
    bool swapped = true;
    while (swapped) {
        swapped = false;
        for (int64_t i = 1; i < n; i++) {
            if (a[i - 1] > a[i]) {
                int64_t t = a[i - 1];
                a[i - 1] = a[i];
                a[i] = t;
                swapped = true;
            }
        }
        n--;
    }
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
    sort(numbers, n);
    int64_t checksum = 0;
    for (int64_t i = 0; i < n; i++)
        checksum = (checksum * 31 + numbers[i]) % 1000000007;
    printf("%" PRId64 "\n", checksum);
    return 0;
}
