/* Integrates n rational functions, halving each interval until the trapezoids agree. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

static int64_t pieces;
static double c;

static double f(double x)
{
    return 4.0 / (1.0 + c * x * x);
}

/* On a wide interval, the two estimates may agree by chance. */
static double area(double a, double b, double fa, double fb, double tolerance)
{
    double middle = (a + b) / 2.0;
    double fm = f(middle);
    double whole = (b - a) * (fa + fb) / 2.0;
    double halves = (b - a) * (fa + 2.0 * fm + fb) / 4.0;
    if (b - a < 0.01 && fabs(whole - halves) < tolerance) {
        pieces++;
        return halves;
    }
    return area(a, middle, fa, fm, tolerance / 2.0) + area(middle, b, fm, fb, tolerance / 2.0);
}

int main(void)
{
    int64_t n;
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    double total = 0.0;
    for (int64_t k = 1; k <= n; k++) {
        c = k;
        total += area(0.0, 1.0, f(0.0), f(1.0), 1.0e-6);
    }
    printf("%" PRId64 " %" PRId64 "\n", (int64_t)llround(total * 1000), pieces);
    return 0;
}
