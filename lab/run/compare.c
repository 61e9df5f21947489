/* Outputs are compared as bytes and as tokens. A token is a number, a word, or any other single
 * character, so `x=1.5,` matches `x = 1.500000 ,` but `12` does not match `1 2`. */
#include "lab/run/compare.h"

#include "support/source.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

enum {
    CONTEXT_BYTES = 36
};

static const double rough_tolerance = 0.01;

typedef struct {
    const char *start;
    size_t length; /* 0 at the end of the text */
    bool is_number, is_real;
} Token;

static const char *skip_digits(const char *next)
{
    return next + strspn(next, "0123456789");
}

static const char *skip_fraction_and_exponent(const char *next)
{
    if (*next == '.' && isdigit((unsigned char)next[1]))
        next = skip_digits(next + 1);
    if (*next != 'e' && *next != 'E')
        return next;
    const char *digits = next + 1 + (next[1] == '+' || next[1] == '-');
    return isdigit((unsigned char)*digits) ? skip_digits(digits) : next;
}

static bool is_letter(char byte)
{
    return isalpha((unsigned char)byte) || (unsigned char)byte >= 0x80;
}

/* No scan needs the length, since a Text always ends in a NUL. */
static Token token_after(const Text *text, Token previous)
{
    const char *start = previous.start + previous.length;
    start += strspn(start, " \t\n\v\f\r");
    if (start == text_string(text) + text->length)
        return (Token){.start = start};
    if (strncmp(start, "-nan", 4) == 0 && !is_letter(start[4])) /* printf gives NaN a sign */
        start++;
    const char *digits = start + (*start == '-'), *end = skip_digits(digits);
    if (end > digits) {
        const char *real_end = skip_fraction_and_exponent(end);
        return (Token){start, (size_t)(real_end - start), true, real_end > end};
    }
    for (end = start + 1; is_letter(*start) && is_letter(*end);)
        end++;
    return (Token){.start = start, .length = (size_t)(end - start)};
}

static Token first_token(const Text *text)
{
    size_t mark_length = text->length - without_mark(text).length;
    return token_after(text, (Token){.start = text_string(text), .length = mark_length});
}

/* How far apart two differently spelt tokens are, as the tolerance measures it. Only an expected
 * real may be missed by a little: an expected integer must be met exactly. */
static double error_between(Token expected, Token found)
{
    if (!expected.is_number || !found.is_number || !(expected.is_real || found.is_real))
        return INFINITY;
    double wanted = strtod(expected.start, NULL), given = strtod(found.start, NULL);
    if (wanted == given)
        return 0;
    bool is_approximate = expected.is_real && isfinite(wanted);
    return is_approximate ? fabs(wanted - given) / MAX(1, fabs(wanted)) : INFINITY;
}

static Difference compare_tokens(const Text *expected, const Text *found, double tolerance)
{
    Difference difference = {.likeness = LIKENESS_SPACING};
    for (Token a = first_token(expected), b = first_token(found);
         (a.length > 0 || b.length > 0) && difference.likeness != LIKENESS_NONE;
         a = token_after(expected, a), b = token_after(found, b)) {
        if (a.length == b.length && memcmp(a.start, b.start, a.length) == 0)
            continue;
        double error = error_between(a, b);
        Likeness likeness = error <= tolerance         ? LIKENESS_REALS
                            : error <= rough_tolerance ? LIKENESS_ROUGH
                                                       : LIKENESS_NONE;
        if (difference.likeness <= LIKENESS_REALS) {
            difference.expected_at = (size_t)(a.start - text_string(expected));
            difference.found_at = (size_t)(b.start - text_string(found));
        }
        difference.likeness = MAX(difference.likeness, likeness);
        difference.real_error = MAX(difference.real_error, error);
    }
    return difference;
}

void clean_saved_text(Text *text)
{
    Text unmarked = without_mark(text), clean = {0};
    for (size_t i = 0; i < unmarked.length; i++)
        if (unmarked.bytes[i] != '\r' || unmarked.bytes[i + 1] != '\n')
            text_add_char(&clean, unmarked.bytes[i]);
    text_free(text);
    *text = clean;
}

/* Where only some lines end in CR LF, the program is meant to print those CRs. */
static bool ends_all_lines_in_cr_lf(const Text *text)
{
    for (size_t i = 0; i < text->length; i++)
        if (text->bytes[i] == '\n' && (i == 0 || text->bytes[i - 1] != '\r'))
            return false;
    return true;
}

static Difference compare_bytes(const Text *expected, const Text *found, bool is_verbatim)
{
    bool skips_cr = !is_verbatim && ends_all_lines_in_cr_lf(expected);
    size_t a = is_verbatim ? 0 : expected->length - without_mark(expected).length, b = 0;
    for (; a < expected->length && b < found->length; a++, b++) {
        if (skips_cr && found->bytes[b] != '\r' && strncmp(expected->bytes + a, "\r\n", 2) == 0)
            a++;
        if (expected->bytes[a] != found->bytes[b])
            break;
    }
    bool is_same = text_equal(expected, found) || (a == expected->length && b == found->length);
    return (Difference){.is_accepted = is_same, .expected_at = a, .found_at = b};
}

Difference compare_outputs(const Text *expected, const Text *found, Comparison comparison)
{
    Difference bytes = compare_bytes(expected, found, comparison.is_verbatim);
    if (bytes.is_accepted)
        return bytes;
    Difference difference = compare_tokens(expected, found, comparison.tolerance);
    difference.is_accepted = comparison.by_tokens && difference.likeness <= LIKENESS_REALS;
    if (!comparison.by_tokens) {
        difference.expected_at = bytes.expected_at;
        difference.found_at = bytes.found_at;
    }
    return difference;
}

/* ---- Showing a difference ---- */

static void print_visibly(Text *out, const char *bytes, int size)
{
    static const char *const names[] = {
        ['\t'] = "\\t", ['\n'] = "\\n", ['\r'] = "\\r", [' '] = "·", ['\\'] = "\\\\"};
    unsigned char byte = (unsigned char)*bytes;
    bool is_invisible = size == 1 ? !isprint(byte)
                                  : (byte == 0xc2 && (unsigned char)bytes[1] <= 0xa0) ||
                                        strncmp(bytes, "\xef\xbb\xbf", 3) == 0;
    if (byte < COUNT_OF(names) && names[byte])
        text_add(out, names[byte]);
    else if (!is_invisible)
        text_add_bytes(out, bytes, (size_t)size);
    else
        for (int i = 0; i < size; i++)
            text_printf(out, "\\x%02x", (unsigned char)bytes[i]);
}

/* Prints the line around `at`, and returns the column of `at`. */
static int print_excerpt(Text *out, const char *label, const Text *text, size_t at)
{
    const char *bytes = text_string(text), *end = bytes + text->length, *place = bytes + at;
    const char *next = place;
    while (next > bytes && next[-1] != '\n' && place - next < CONTEXT_BYTES)
        next--;
    while (next < place && (*next & 0xc0) == 0x80)
        next++;
    size_t line_start = out->length, before_place = 0;
    text_printf(out, "%-10s%s", label, next > bytes && next[-1] != '\n' ? "..." : "");
    for (bool ended = false; !ended;) {
        if (next <= place)
            before_place = out->length - line_start;
        ended = next == end || next >= place + CONTEXT_BYTES;
        if (ended) {
            text_add(out, next == end ? "<end>" : "...");
        } else {
            print_visibly(out, next, character_size(next, end));
            ended = *next == '\n';
            next += character_size(next, end);
        }
    }
    text_add_char(out, '\n');
    return character_count(out->bytes + line_start, before_place);
}

int line_of_difference(const Text *found, Difference difference)
{
    int line = 1;
    for (size_t i = 0; i < difference.found_at; i++)
        line += found->bytes[i] == '\n';
    return line;
}

void print_differing_lines(Text *out, const char *indent, const Text *expected, const Text *found,
                           Difference difference)
{
    text_add(out, indent);
    print_excerpt(out, "expected:", expected, difference.expected_at);
    text_add(out, indent);
    int column = print_excerpt(out, "found:", found, difference.found_at);
    text_printf(out, "%s%*s^\n", indent, column, "");
}

void print_difference(Text *out, const Text *expected, const Text *found, Difference difference)
{
    text_printf(out, "first difference, in line %d of the output:\n",
                line_of_difference(found, difference));
    print_differing_lines(out, "", expected, found, difference);
}

void drop_callers(Text *messages)
{
    const char *text = text_string(messages), *note = strstr(text, ": note: called from '");
    if (!note)
        return;
    while (note > text && note[-1] != '\n')
        note--;
    messages->length = (size_t)(note - text);
    messages->bytes[messages->length] = '\0';
}
