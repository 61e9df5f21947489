/* The closest two of n random points in the plane, measuring every pair. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static int64_t seed;
static double *x, *y;

static int64_t next_random(int64_t limit)
{
    seed = seed * 48271 % 2147483647;
    return seed % limit;
}

static double distance(double x1, double y1, double x2, double y2)
{
    return sqrt((x1 - x2) * (x1 - x2) + (y1 - y2) * (y1 - y2));
}

int main(void)
{
    int64_t n;
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    seed = 1;
    x = calloc(n, sizeof *x);
    y = calloc(n, sizeof *y);
    for (int64_t i = 0; i < n; i++) {
        x[i] = next_random(1000000) / 1000.0;
        y[i] = next_random(1000000) / 1000.0;
    }
    double least = 2000.0;
    int64_t first = 0, second = 0;
    for (int64_t i = 1; i < n; i++) {
        for (int64_t j = 0; j < i; j++) {
            double d = distance(x[i], y[i], x[j], y[j]);
            if (d < least) {
                least = d;
                first = j;
                second = i;
            }
        }
    }
    printf("%" PRId64 " %" PRId64 " %" PRId64 "\n", first, second, (int64_t)llround(least * 1000));
    return 0;
}
