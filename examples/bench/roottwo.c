/* A checksum of n digits of the square root of 2, found by subtracting odd numbers. */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static int64_t size;
static int64_t *rest, *odd;

static bool less(const int64_t *a, const int64_t *b)
{
    int64_t i = size - 1;
    while (i > 0 && a[i] == b[i])
        i--;
    return a[i] < b[i];
}

static void subtract(int64_t *a, const int64_t *b)
{
    int64_t borrow = 0;
    for (int64_t i = 0; i < size; i++) {
        a[i] = a[i] - b[i] - borrow;
        if (a[i] < 0) {
            a[i] += 10;
            borrow = 1;
        } else {
            borrow = 0;
        }
    }
}

static void add_two(int64_t *a)
{
    a[0] += 2;
    for (int64_t i = 0; a[i] > 9; i++) {
        a[i] -= 10;
        a[i + 1]++;
    }
}

static void times_ten(int64_t *a)
{
    for (int64_t i = size - 1; i > 0; i--)
        a[i] = a[i - 1];
    a[0] = 0;
}

int main(void)
{
    int64_t n;
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    size = n + 4;
    rest = calloc(size, sizeof *rest);
    odd = calloc(size, sizeof *odd);
    rest[0] = 2;
    odd[0] = 1;
    int64_t checksum = 0;
    for (int64_t place = 0; place < n; place++) {
        int64_t digit = 0;
        while (!less(rest, odd)) {
            subtract(rest, odd);
            add_two(odd);
            digit++;
        }
        checksum = (checksum * 10 + digit) % 1000000007;
        times_ten(rest);
        times_ten(rest);
        /* The next odd number is 20 times the root so far, plus 1. */
        odd[0]--;
        times_ten(odd);
        odd[0] = 1;
    }
    printf("%" PRId64 "\n", checksum);
    return 0;
}
