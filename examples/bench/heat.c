/* Heat spreading over a 200 by 200 plate from its upper edge, for 2n steps. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#define SIDE 200

static double plate[SIDE][SIDE], next[SIDE][SIDE];

static void relax(double from[SIDE][SIDE], double into[SIDE][SIDE])
{
    for (int64_t i = 1; i < SIDE - 1; i++)
        for (int64_t j = 1; j < SIDE - 1; j++)
            into[i][j] = 0.25 * (from[i - 1][j] + from[i + 1][j] + from[i][j - 1] + from[i][j + 1]);
}

int main(void)
{
    int64_t steps;
    if (scanf("%" SCNd64, &steps) != 1)
        return 1;
    for (int64_t j = 0; j < SIDE; j++)
        plate[0][j] = next[0][j] = 100;

    for (; steps > 0; steps--) {
        relax(plate, next);
        relax(next, plate);
    }

    double total = 0;
    for (int64_t i = 0; i < SIDE; i++)
        for (int64_t j = 0; j < SIDE; j++)
            total += plate[i][j];
    printf("%lld\n", llround(total * 100));
    return 0;
}
