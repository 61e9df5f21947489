/* Reals and integers as text, against the C library. */
#include "runtime/digits.h"
#include "runtime/real_text.h"
#include "support/map.h"
#include "tests/unit/unit.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    TRIALS = 20000
};

static uint64_t random_word(uint64_t *state)
{
    return hash_mix(hash_mix(1, ++*state), 2);
}

/* What the manual says of writeReal, done slowly. */
static void format_by_definition(char *text, double real)
{
    int decimals = 0;
    for (;; decimals++) {
        snprintf(text, REAL_TEXT_ROOM, "%.*e", decimals, real);
        if (strtod(text, NULL) == real)
            break;
    }
    char digits[REAL_TEXT_ROOM];
    const char *e = strchr(text, 'e');
    int exponent = (int)strtol(e + 1, NULL, 10);
    snprintf(digits, sizeof digits, "%c%.*s", text[0], decimals, text + 2);
    if (real < 1e-4 || real >= 1e16)
        sprintf(text, "%c.%.17se%+03d", digits[0], decimals ? digits + 1 : "0", exponent);
    else if (exponent < 0)
        sprintf(text, "0.%.*s%.17s", -exponent - 1, "000", digits);
    else if (exponent < decimals)
        sprintf(text, "%.*s.%.17s", exponent + 1, digits, digits + exponent + 1);
    else
        sprintf(text, "%.17s%.*s.0", digits, exponent - decimals, "000000000000000");
}

/* Check's own assertions are slow, since each tells the parent process where it stands. */
static void assert_formats(double real)
{
    char actual[REAL_TEXT_ROOM], expected[REAL_TEXT_ROOM];
    *pcl_format_real(actual, real) = '\0';
    format_by_definition(expected, real);
    if (strcmp(actual, expected) != 0)
        ck_abort_msg("%a gives %s, not %s", real, actual, expected);
}

static void assert_parses(const char *digits, int exponent)
{
    char text[2048];
    snprintf(text, sizeof text, "%se%d", digits, exponent);
    double actual = pcl_parse_real(digits, strlen(digits), exponent);
    if (actual != strtod(text, NULL))
        ck_abort_msg("%s gives %a", text, actual);
}

TEST(powers_of_two_and_their_neighbours_are_written_by_the_definition)
{
    for (int exponent = -1073; exponent < 1024; exponent++) {
        double power = ldexp(1, exponent);
        assert_formats(power);
        assert_formats(nextafter(power, 0));
        assert_formats(nextafter(power, INFINITY));
    }
}

TEST(powers_of_ten_and_their_neighbours_are_written_by_the_definition)
{
    for (int exponent = -30; exponent < 30; exponent++) {
        double power = pcl_parse_real("1", 1, exponent);
        assert_formats(power);
        assert_formats(nextafter(power, 0));
        assert_formats(nextafter(power, INFINITY));
    }
}

/* Few bits make ties between decimals, and few digits make short results. */
TEST(random_reals_are_written_by_the_definition)
{
    uint64_t state = 0;
    for (int i = 0; i < TRIALS; i++) {
        uint64_t number = (random_word(&state) >> random_word(&state) % 64) | 1;
        int exponent = (int)(random_word(&state) % 100) - 80;
        assert_formats(i % 2 ? ldexp((double)number, exponent)
                             : (double)number / pow(10, abs(exponent) % 20));
    }
}

TEST(random_decimals_are_read_as_strtod_reads_them)
{
    uint64_t state = 0;
    for (int i = 0; i < 5 * TRIALS; i++) {
        char digits[32];
        int length = 2 + (int)(random_word(&state) % 22);
        for (int k = 0; k < length; k++)
            digits[k] = (char)('0' + random_word(&state) % 10);
        digits[random_word(&state) % length] = i % 4 ? '.' : '0';
        digits[length] = '\0';
        assert_parses(digits, (int)(random_word(&state) % 70) - 35);
    }
}

TEST(a_midpoint_goes_to_the_even_real_unless_a_far_digit_decides)
{
    assert_parses("9007199254740993", 0);
    assert_parses("9007199254740995", 0);
    assert_parses("4503599627370496.5", 0);
    assert_parses("4503599627370497.5", 0);
    assert_parses(arena_printf(test_arena(), "9007199254740993.%01500d", 0), 0);
    assert_parses(arena_printf(test_arena(), "9007199254740993.%01500d", 1), 0);
    assert_parses(arena_printf(test_arena(), "0.%01500d", 25), 1499);
}

TEST(integers_of_every_length_are_written_and_scanned)
{
    uint64_t state = 0;
    for (int i = 0; i < TRIALS; i++) {
        uint64_t number = random_word(&state) >> i % 64, first_eight;
        char actual[32] = {0}, expected[32];
        *put_digits(actual, number) = '\0';
        int length = snprintf(expected, sizeof expected, "%" PRIu64, number);
        int scanned = scan_word(actual, &first_eight);
        bool is_written = strcmp(actual, expected) == 0;
        expected[8] = '\0';
        if (!is_written || scanned != MIN(length, 8) || first_eight != strtoull(expected, NULL, 10))
            ck_abort_msg("wrong for %" PRIu64, number);
    }
}

TEST(only_digits_are_scanned)
{
    for (int byte = 0; byte < 256; byte++) {
        uint64_t number;
        int count = scan_word((char[8]){'4', '2', (char)byte, ' '}, &number);
        ck_assert_int_eq(count, byte >= '0' && byte <= '9' ? 3 : 2);
    }
}
