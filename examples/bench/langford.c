/* Counts the rows of two each of 1 to n in which k numbers stand between the two ks. */
#include <inttypes.h>
#include <stdio.h>

static int64_t n, count;
static int64_t row[64];

/* The largest odd number keeps to the left half of its places, which leaves out mirror images. */
static void place(int64_t k)
{
    if (k == 0) {
        count++;
    } else {
        int64_t places = 2 * n - k - 1;
        if (k >= n - 1 && k % 2 == 1)
            places /= 2;
        for (int64_t i = 0; i < places; i++) {
            if (row[i] == 0 && row[i + k + 1] == 0) {
                row[i] = k;
                row[i + k + 1] = k;
                place(k - 1);
                row[i] = 0;
                row[i + k + 1] = 0;
            }
        }
    }
}

int main(void)
{
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    place(n);
    printf("%" PRId64 "\n", count);
    return 0;
}
