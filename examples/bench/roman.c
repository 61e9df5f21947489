/* Writes n random numbers in Roman numerals and reads them back. */
#include <inttypes.h>
#include <stdio.h>

static int64_t seed;
static char numeral[16];

static int64_t next_random(int64_t limit)
{
    seed = seed * 48271 % 2147483647;
    return seed % limit;
}

static void take(int64_t value, const char *symbol, int64_t *number, char *s, int64_t *length)
{
    while (*number >= value) {
        for (int64_t k = 0; symbol[k] != '\0'; k++)
            s[(*length)++] = symbol[k];
        *number -= value;
    }
}

/* Returns the number of letters. */
static int64_t to_roman(int64_t number, char *s)
{
    int64_t length = 0;
    take(1000, "M", &number, s, &length);
    take(900, "CM", &number, s, &length);
    take(500, "D", &number, s, &length);
    take(400, "CD", &number, s, &length);
    take(100, "C", &number, s, &length);
    take(90, "XC", &number, s, &length);
    take(50, "L", &number, s, &length);
    take(40, "XL", &number, s, &length);
    take(10, "X", &number, s, &length);
    take(9, "IX", &number, s, &length);
    take(5, "V", &number, s, &length);
    take(4, "IV", &number, s, &length);
    take(1, "I", &number, s, &length);
    s[length] = '\0';
    return length;
}

static int64_t worth(char c)
{
    if (c == 'I')
        return 1;
    if (c == 'V')
        return 5;
    if (c == 'X')
        return 10;
    if (c == 'L')
        return 50;
    if (c == 'C')
        return 100;
    if (c == 'D')
        return 500;
    if (c == 'M')
        return 1000;
    return 0;
}

static int64_t from_roman(const char *s)
{
    int64_t result = 0;
    for (int64_t i = 0; s[i] != '\0'; i++) {
        if (worth(s[i]) < worth(s[i + 1]))
            result -= worth(s[i]);
        else
            result += worth(s[i]);
    }
    return result;
}

int main(void)
{
    int64_t n;
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    seed = 1;
    int64_t letters = 0, total = 0;
    for (int64_t i = 0; i < n; i++) {
        letters += to_roman(1 + next_random(3999), numeral);
        total += from_roman(numeral);
    }
    printf("%" PRId64 " %" PRId64 "\n", letters, total);
    return 0;
}
