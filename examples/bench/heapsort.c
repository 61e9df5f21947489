/* Heapsort of n random integers. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static int64_t seed;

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

static void sift_down(int64_t *a, int64_t size, int64_t root)
{
    int64_t largest = root;
    int64_t left = 2 * root + 1;
    int64_t right = 2 * root + 2;
    if (left < size && a[left] > a[largest])
        largest = left;
    if (right < size && a[right] > a[largest])
        largest = right;
    if (largest != root) {
        swap(&a[root], &a[largest]);
        sift_down(a, size, largest);
    }
}

static void sort(int64_t *a, int64_t size)
{
    for (int64_t i = size / 2 - 1; i >= 0; i--)
        sift_down(a, size, i);
    for (int64_t i = size - 1; i >= 1; i--) {
        swap(&a[0], &a[i]);
        sift_down(a, i, 0);
    }
}

int main(void)
{
    int64_t n;
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    seed = 1;
    int64_t *numbers = calloc(n, sizeof *numbers);
    for (int64_t i = 0; i < n; i++)
        numbers[i] = next_random(1000000000);
    sort(numbers, n);
    int64_t checksum = 0;
    for (int64_t i = 0; i < n; i++)
        checksum = (checksum * 31 + numbers[i]) % 1000000007;
    printf("%" PRId64 "\n", checksum);
    free(numbers);
    return 0;
}
