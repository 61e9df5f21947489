/* A star and seven planets under gravity, for n steps. Prints where the outermost ends up. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#define BODIES 8

static double x[BODIES], y[BODIES], z[BODIES], vx[BODIES], vy[BODIES], vz[BODIES], mass[BODIES];

static void advance(double dt)
{
    for (int64_t i = 0; i < BODIES; i++) {
        for (int64_t j = i + 1; j < BODIES; j++) {
            double dx = x[i] - x[j], dy = y[i] - y[j], dz = z[i] - z[j];
            double squared = dx * dx + dy * dy + dz * dz;
            double pull = dt / (squared * sqrt(squared));
            vx[i] -= dx * mass[j] * pull;
            vy[i] -= dy * mass[j] * pull;
            vz[i] -= dz * mass[j] * pull;
            vx[j] += dx * mass[i] * pull;
            vy[j] += dy * mass[i] * pull;
            vz[j] += dz * mass[i] * pull;
        }
    }
    for (int64_t i = 0; i < BODIES; i++) {
        x[i] += dt * vx[i];
        y[i] += dt * vy[i];
        z[i] += dt * vz[i];
    }
}

int main(void)
{
    int64_t steps;
    if (scanf("%" SCNd64, &steps) != 1)
        return 1;
    mass[0] = 1;
    for (int64_t i = 1; i < BODIES; i++) {
        mass[i] = 0.00001 * i;
        x[i] = i * i;
        z[i] = 0.01 * i;
        vy[i] = 1.0 / i;
    }

    for (; steps > 0; steps--)
        advance(0.001);
    printf("%lld %lld\n", llround(x[BODIES - 1] * 100000), llround(y[BODIES - 1] * 100000));
    return 0;
}
