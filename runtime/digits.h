/* Decimal digits, eight at a time.
 *
 * A word holds eight digits, one a byte and the first in the lowest, as they lie in memory. Each
 * step below works on all its parts at once, so no branch depends on a number's length. */
#ifndef RUNTIME_DIGITS_H
#define RUNTIME_DIGITS_H

#include <stdint.h>
#include <string.h>

#define EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))

enum {
    TEN_TO_THE_8 = 100000000,
    DIGITS_ROOM = 24 /* what put_digits may overwrite */
};

/* Splits a number below 10^8 in halves, quarters and eighths. The products divide by 100 and 10. */
static inline uint64_t digits_of(uint64_t number)
{
    uint64_t halves = number / 10000 | (number % 10000) << 32;
    uint64_t hundreds = (halves * 10486 >> 20) & UINT64_C(0x0000007f0000007f);
    uint64_t quarters = hundreds | (halves - 100 * hundreds) << 16;
    uint64_t tens = (quarters * 103 >> 10) & UINT64_C(0x000f000f000f000f);
    return tens | (quarters - 10 * tens) << 8;
}

/* The reverse: joins neighbours three times. */
static inline uint64_t number_of(uint64_t digits)
{
    uint64_t quarters = (digits * 10 + (digits >> 8)) & UINT64_C(0x00ff00ff00ff00ff);
    uint64_t halves = (quarters * 100 + (quarters >> 16)) & UINT64_C(0x0000ffff0000ffff);
    return (halves * 10000 + (halves >> 32)) & UINT32_MAX;
}

static inline char *put_word(char *at, uint64_t digits, int skipped)
{
    uint64_t text = (digits + EACH_BYTE('0')) >> 8 * skipped;
    memcpy(at, &text, sizeof text);
    return at + 8 - skipped;
}

/* Without leading zeros, but with the last digit in any case. */
static inline char *put_first_word(char *at, uint64_t number)
{
    uint64_t digits = digits_of(number);
    return put_word(at, digits, __builtin_ctzll(digits | UINT64_C(1) << 56) / 8);
}

/* Writes the number in decimal, and returns its end. */
static inline char *put_digits(char *at, uint64_t number)
{
    if (number < TEN_TO_THE_8)
        return put_first_word(at, number);
    uint64_t upper = number / TEN_TO_THE_8;
    if (upper < TEN_TO_THE_8) {
        at = put_first_word(at, upper);
    } else {
        at = put_first_word(at, upper / TEN_TO_THE_8);
        at = put_word(at, digits_of(upper % TEN_TO_THE_8), 0);
    }
    return put_word(at, digits_of(number % TEN_TO_THE_8), 0);
}

/* Returns how many of the eight bytes at `text` are leading digits, and their value. */
static inline int scan_word(const char *text, uint64_t *number)
{
    uint64_t digits;
    memcpy(&digits, text, sizeof digits);
    digits ^= EACH_BYTE('0');
    uint64_t above_nine = (digits | (digits + EACH_BYTE(0x76))) & EACH_BYTE(0x80);
    int count = above_nine ? __builtin_ctzll(above_nine) / 8 : 8;
    *number = count > 0 ? number_of(digits << 8 * (8 - count)) : 0;
    return count;
}

#endif
