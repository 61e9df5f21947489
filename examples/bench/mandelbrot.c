/* The Mandelbrot set on an n by n grid: its area in thousandths, and the mean number of steps in
 * hundredths. */
#include <inttypes.h>
#include <stdio.h>

#define LIMIT 200

static int64_t escape(double cx, double cy)
{
    double x = 0, y = 0;
    int64_t steps = 0;
    for (; steps < LIMIT && x * x + y * y <= 4; steps++) {
        double t = x * x - y * y + cx;
        y = 2 * x * y + cy;
        x = t;
    }
    return steps;
}

int main(void)
{
    int64_t n;
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    int64_t inside = 0, total = 0;
    for (int64_t row = 0; row < n; row++) {
        for (int64_t column = 0; column < n; column++) {
            int64_t steps = escape(2.5 * column / n - 2, 2.5 * row / n - 1.25);
            if (steps == LIMIT)
                inside++;
            total += steps;
        }
    }
    printf("%" PRId64 " %" PRId64 "\n", 6250 * inside / (n * n), 100 * total / (n * n));
    return 0;
}
