/* Reals to and from decimal text.
 *
 * A power of ten is a power of five and a shift. Up to 5^27 that power fits in a word, so its
 * product with a significand is exact in 128 bits. This serves the numbers that programs commonly
 * read and write; the C library, many times slower, serves the rest. */
#include "runtime/real_text.h"

#include "runtime/digits.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef unsigned __int128 Wide;

enum {
    FRACTION_BITS = 52,
    EXPONENT_BIAS = 1023,
    MAX_FAST_POWER = 27,
    DIGITS_IN_A_WORD = 19,
    /* No real, and no midpoint between two, has more significant digits than this. */
    DECISIVE_DIGITS = 770
};

static uint64_t power_of_five(int exponent)
{
    static const uint64_t powers[] = {1,       5,        25,        125,       625,
                                      3125,    15625,    78125,     390625,    1953125,
                                      9765625, 48828125, 244140625, 1220703125};
    return exponent < 14 ? powers[exponent] : powers[exponent - 14] * powers[13] * 5;
}

static double power_of_two(int exponent)
{
    uint64_t bits = (uint64_t)(exponent + EXPONENT_BIAS) << FRACTION_BITS;
    double real;
    memcpy(&real, &bits, sizeof real);
    return real;
}

/* ---- Writing ---- */

/* `digits` times 10^exponent. */
typedef struct {
    uint64_t digits;
    int exponent;
} Decimal;

/* A real times the power of ten that gives it 17 or 18 digits before the point. */
typedef struct {
    uint64_t halves;      /* twice that number, rounded down */
    bool is_inexact;      /* whether something was lost in `halves` */
    uint64_t least, most; /* the whole numbers that read back as the same real */
} Scaled;

/* Scales significand * 2^exponent by 10^power. What lies less than halfway to a neighbouring real
 * reads back as this one, and the midpoint does if the significand is even. */
static Scaled scale(uint64_t significand, int exponent, int power)
{
    int shift = 2 - exponent - power;
    Wide quarter_step = power_of_five(power);
    if (shift < 1) {
        quarter_step <<= 1 - shift;
        shift = 1;
    }
    Wide middle = quarter_step * significand * 4;
    bool is_power_of_two = significand == UINT64_C(1) << FRACTION_BITS;
    Wide lowest = middle - (is_power_of_two ? quarter_step : 2 * quarter_step) + significand % 2;
    Wide highest = middle + 2 * quarter_step - significand % 2;
    uint64_t halves = middle >> (shift - 1);
    return (Scaled){halves, (Wide)halves << (shift - 1) != middle, ((lowest - 1) >> shift) + 1,
                    highest >> shift};
}

/* In units of `unit`, to nearest and a tie to even, as printf rounds. */
static uint64_t round_to_unit(const Scaled *scaled, uint64_t unit)
{
    uint64_t units = scaled->halves / (2 * unit), rest = scaled->halves % (2 * unit);
    return units + (rest > unit || (rest == unit && (scaled->is_inexact || units % 2)));
}

/* Drops digits while some number that reads back ends in that many zeros. Below a power of two
 * the reals lie closer, and the nearest such number may not be one of them: digits then return. */
static Decimal shortest_of_scaled(const Scaled *scaled, int exponent)
{
    uint64_t unit = 1, below = scaled->least - 1, most = scaled->most;
    for (; below / 10000 < most / 10000; below /= 10000, most /= 10000, exponent += 4)
        unit *= 10000;
    for (; below / 10 < most / 10; below /= 10, most /= 10, exponent++)
        unit *= 10;
    for (;; unit /= 10, exponent--) {
        uint64_t digits = round_to_unit(scaled, unit);
        if (unit < 10 || digits * unit >= scaled->least)
            return (Decimal){digits, exponent};
    }
}

/* By the definition. A normal real that needs at most 15 digits shows them among its first 15. */
static Decimal shortest_by_trial(double real)
{
    char text[REAL_TEXT_ROOM];
    int count = real < DBL_MIN ? 0 : DBL_DIG - 1;
    do
        snprintf(text, sizeof text, "%.*e", count++, real);
    while (count < DBL_DECIMAL_DIG && strtod(text, NULL) != real);

    Decimal decimal = {0, 1 - count};
    const char *at = text;
    for (; *at != 'e'; at++)
        if (*at != '.')
            decimal.digits = decimal.digits * 10 + (*at - '0');
    decimal.exponent += (int)strtol(at + 1, NULL, 10);
    for (; decimal.digits % 10 == 0; decimal.digits /= 10)
        decimal.exponent++;
    return decimal;
}

/* `real` is finite and above zero. */
static Decimal shortest_decimal(double real)
{
    uint64_t bits, leading_one = UINT64_C(1) << FRACTION_BITS;
    memcpy(&bits, &real, sizeof bits);
    int exponent = (int)(bits >> FRACTION_BITS) - EXPONENT_BIAS;
    int power = DBL_DECIMAL_DIG - 1 - (exponent * 78913 >> 18); /* 78913 / 2^18 is log10(2) */
    if (power < 0 || power > MAX_FAST_POWER)
        return shortest_by_trial(real);
    Scaled scaled = scale(bits % leading_one + leading_one, exponent - FRACTION_BITS, power);
    return shortest_of_scaled(&scaled, -power);
}

static char *put_text(char *at, const char *text)
{
    return mempcpy(at, text, strlen(text));
}

/* The `count` digits, which zeros follow, with a point after the first `whole` of them. */
static char *put_with_point(char *at, const char *digits, int count, int whole)
{
    memcpy(at, digits, DIGITS_ROOM);
    at[whole] = '.';
    memcpy(at + whole + 1, digits + whole, DIGITS_ROOM);
    return at + 1 + (count > whole ? count : whole + 1);
}

static char *put_decimal(char *at, Decimal decimal)
{
    char digits[2 * DIGITS_ROOM];
    memset(digits, '0', sizeof digits);
    int count = put_digits(digits, decimal.digits) - digits;
    memset(digits + count, '0', 8);
    int exponent = decimal.exponent + count - 1; /* of the first digit */
    if (exponent >= 0 && exponent < 16)
        return put_with_point(at, digits, count, exponent + 1);
    if (exponent >= -4 && exponent < 0) {
        put_text(at, "0.000");
        memcpy(at + 1 - exponent, digits, DIGITS_ROOM);
        return at + 1 - exponent + count;
    }
    at = put_text(put_with_point(at, digits, count, 1), exponent < 0 ? "e-" : "e+");
    if (abs(exponent) < 10)
        *at++ = '0';
    return put_digits(at, abs(exponent));
}

char *pcl_format_real(char *at, double real)
{
    if (isnan(real))
        return put_text(at, "nan");
    if (signbit(real))
        *at++ = '-';
    if (isinf(real))
        return put_text(at, "inf");
    return real == 0 ? put_text(at, "0.0") : put_decimal(at, shortest_decimal(fabs(real)));
}

/* ---- Reading ---- */

/* Each way rounds once: in the division of two exact reals, or in the conversion of an integer
 * whose lowest bit stands for all that the division left over. */
static double nearest_real(uint64_t digits, int exponent)
{
    uint64_t power = power_of_five(abs(exponent));
    if (exponent >= 0)
        return (double)((Wide)digits * power) * power_of_two(exponent);
    if ((digits | power) >> DBL_MANT_DIG == 0)
        return (double)(int64_t)digits / (double)(int64_t)power * power_of_two(exponent);
    int shift = 62 + __builtin_clzll(digits) - __builtin_clzll(power);
    Wide dividend = (Wide)digits << shift;
    int64_t quotient = dividend / power;
    return (double)(quotient | ((Wide)quotient * power != dividend)) *
           power_of_two(exponent - shift);
}

/* `digits` starts with one that is not 0, and `exponent` already accounts for the point. */
static double parse_by_library(const char *digits, const char *end, int64_t exponent)
{
    char text[DECISIVE_DIGITS + 32];
    int count = 0;
    for (; digits < end; digits++) {
        if (*digits == '.')
            continue;
        if (count <= DECISIVE_DIGITS) {
            text[count++] = *digits;
            continue;
        }
        exponent++;
        if (*digits != '0')
            text[DECISIVE_DIGITS] = '1';
    }
    snprintf(text + count, sizeof text - count, "e%lld", (long long)exponent);
    return strtod(text, NULL);
}

double pcl_parse_real(const char *digits, size_t length, int64_t exponent)
{
    const char *end = digits + length;
    for (; digits < end && (*digits == '0' || *digits == '.'); digits++)
        if (*digits == '.')
            exponent -= end - digits - 1;
    if (digits == end)
        return 0;
    uint64_t number = 0;
    int64_t count = end - digits;
    for (const char *at = digits; at < end; at++) {
        if (*at == '.') {
            exponent -= end - at - 1;
            count--;
        } else {
            number = number * 10 + (*at - '0');
        }
    }
    if (count > DIGITS_IN_A_WORD || exponent < -MAX_FAST_POWER || exponent > MAX_FAST_POWER)
        return parse_by_library(digits, end, exponent);
    return nearest_real(number, exponent);
}
