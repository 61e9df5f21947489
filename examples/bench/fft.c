/* The fast Fourier transform of n random signals of 4096 points. Sums their strongest powers. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#define POINTS 4096
#define PI 3.14159265358979323846

static int64_t seed = 1;

static int64_t next_random(int64_t limit)
{
    seed = seed * 48271 % 2147483647;
    return seed % limit;
}

static void swap(double *x, double *y)
{
    double t = *x;
    *x = *y;
    *y = t;
}

/* Puts each element at the index that is its own with the bits reversed. */
static void shuffle(double *re, double *im, int64_t n)
{
    for (int64_t i = 0, j = 0; i < n - 1; i++) {
        if (i < j) {
            swap(&re[i], &re[j]);
            swap(&im[i], &im[j]);
        }
        int64_t bit = n / 2;
        for (; bit <= j; bit /= 2)
            j -= bit;
        j += bit;
    }
}

static void transform(double *re, double *im, int64_t n)
{
    shuffle(re, im, n);
    for (int64_t half = 1; half < n; half *= 2) {
        double step_re = cos(PI / half), step_im = -sin(PI / half);
        for (int64_t start = 0; start < n; start += 2 * half) {
            double w_re = 1, w_im = 0;
            for (int64_t k = start; k < start + half; k++) {
                double t_re = w_re * re[k + half] - w_im * im[k + half];
                double t_im = w_re * im[k + half] + w_im * re[k + half];
                re[k + half] = re[k] - t_re;
                im[k + half] = im[k] - t_im;
                re[k] += t_re;
                im[k] += t_im;
                t_re = w_re * step_re - w_im * step_im;
                w_im = w_re * step_im + w_im * step_re;
                w_re = t_re;
            }
        }
    }
}

int main(void)
{
    static double re[POINTS], im[POINTS];
    int64_t signals;
    if (scanf("%" SCNd64, &signals) != 1)
        return 1;
    double total = 0;
    for (; signals > 0; signals--) {
        for (int64_t i = 0; i < POINTS; i++) {
            re[i] = next_random(2001) / 1000.0 - 1;
            im[i] = 0;
        }
        transform(re, im, POINTS);
        double strongest = 0;
        for (int64_t i = 0; i < POINTS; i++) {
            double power = re[i] * re[i] + im[i] * im[i];
            if (power > strongest)
                strongest = power;
        }
        total += strongest;
    }
    printf("%lld\n", llround(total * 100));
    return 0;
}
