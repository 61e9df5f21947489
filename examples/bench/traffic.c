/* Simulates 150 cars on a ring road for n seconds, by Nagel and Schreckenberg's rules. */
#include <inttypes.h>
#include <stdio.h>

static int64_t seed, travelled, stops;
static int64_t position[150], speed[150];

static int64_t next_random(int64_t limit)
{
    seed = seed * 48271 % 2147483647;
    return seed % limit;
}

static void choose_speeds(void)
{
    for (int64_t car = 0; car < 150; car++) {
        int64_t gap = position[(car + 1) % 150] - position[car] - 1;
        if (gap < 0)
            gap += 900;
        if (speed[car] < 5)
            speed[car]++;
        if (speed[car] > gap)
            speed[car] = gap;
        if (speed[car] > 0 && next_random(100) < 25)
            speed[car]--;
    }
}

static void drive(void)
{
    for (int64_t car = 0; car < 150; car++) {
        position[car] = (position[car] + speed[car]) % 900;
        travelled += speed[car];
        if (speed[car] == 0)
            stops++;
    }
}

int main(void)
{
    int64_t n;
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    seed = 1;
    for (int64_t car = 0; car < 150; car++)
        position[car] = 6 * car;
    for (int64_t second = 0; second < n; second++) {
        choose_speeds();
        drive();
    }
    printf("%" PRId64 " %" PRId64 "\n", travelled, stops);
    return 0;
}
