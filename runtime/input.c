/* The library's input routines, on a buffer of our own.
 *
 * Each routine looks ahead with `peek` and then takes what it has accepted. None looks past the
 * end of a line that it does not need, so none makes a user at a terminal type ahead. */
#include "runtime/digits.h"
#include "runtime/host.h"
#include "runtime/real_text.h"
#include "runtime/streams.h"
#include "support/utf8.h"

#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

enum {
    INPUT_SIZE = 1 << 16,
    END_OF_INPUT = -1,
    LONGEST_QUOTE = 40 /* in characters */
};

/* Beyond this, an exponent gives zero or an infinity whatever digits precede it. */
#define HUGE_EXPONENT (INT64_C(1) << 50)

/* The bytes from `next` to `end` have been read but not taken. */
static struct {
    char *bytes;
    size_t next, end, capacity;
    bool has_begun, has_ended;
} input;

/* A number, or the blanks after one, may be longer than any buffer. */
static void make_room(void)
{
    if (input.next > 0) {
        memmove(input.bytes, input.bytes + input.next, input.end - input.next);
        input.end -= input.next;
        input.next = 0;
    } else if (input.end == input.capacity) {
        input.capacity = input.capacity ? 2 * input.capacity : INPUT_SIZE;
        char *larger;
        do
            larger = realloc(input.bytes, input.capacity);
        while (!larger && pcl_release_memory());
        if (!larger)
            pcl_fail(0, "out of memory for the input");
        input.bytes = larger;
    }
}

/* An input that cannot be read has ended. */
static int read_up_to(size_t ahead)
{
    while (input.next + ahead >= input.end) {
        if (input.has_ended)
            return END_OF_INPUT;
        pcl_flush();
        make_room();
        ssize_t count = read(STDIN_FILENO, input.bytes + input.end, input.capacity - input.end);
        if (count > 0)
            input.end += count;
        else
            input.has_ended = count == 0 || !stream_may_retry(STDIN_FILENO, POLLIN);
    }
    return (unsigned char)input.bytes[input.next + ahead];
}

/* Windows may put a byte-order mark at the start of a file. */
__attribute__((cold, noinline)) static int peek_after_reading(size_t ahead)
{
    if (!input.has_begun && read_up_to(0) == 0xEF && read_up_to(1) == 0xBB && read_up_to(2) == 0xBF)
        input.next += 3;
    input.has_begun = true;
    return read_up_to(ahead);
}

static inline int peek(size_t ahead)
{
    size_t at = input.next + ahead;
    return at < input.end ? (unsigned char)input.bytes[at] : peek_after_reading(ahead);
}

/* Takes a byte, or CR LF as one LF. */
static inline int take_char(void)
{
    int byte = peek(0);
    if (byte == '\r' && peek(1) == '\n') {
        input.next++;
        byte = '\n';
    }
    input.next += byte != END_OF_INPUT;
    return byte;
}

static bool is_digit(int byte)
{
    return byte >= '0' && byte <= '9';
}

static bool is_letter(int byte)
{
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z');
}

static bool is_sign(int byte)
{
    return (byte == '-') | (byte == '+');
}

/* Returns the byte that follows. */
static inline int skip_white_space(void)
{
    int byte;
    while ((byte = peek(0)) == ' ' || (byte >= '\t' && byte <= '\r'))
        input.next++;
    return byte;
}

/* Takes the `length` bytes of a value, and the rest of its line if that is blank. */
static inline void take_value(size_t length)
{
    input.next += length;
    size_t blanks = 0;
    int byte;
    while ((byte = peek(blanks)) == ' ' || byte == '\t')
        blanks++;
    if (byte == '\n' || byte == END_OF_INPUT || (byte == '\r' && peek(blanks + 1) == '\n')) {
        input.next += blanks;
        take_char();
    }
}

/* In UTF-16 a byte-order mark comes first, or else every other byte of a number is zero. */
static bool is_utf16(const char *bytes, const char *end)
{
    return end - bytes >= 2 && (memcmp(bytes, "\xFF\xFE", 2) == 0 ||
                                memcmp(bytes, "\xFE\xFF", 2) == 0 || (!bytes[0] && bytes[1]));
}

/* Quotes the word at hand as far as it has been read, with '?' for each control character. */
_Noreturn static void fail_expecting(const char *wanted, PclPos pos)
{
    if (peek(0) == END_OF_INPUT)
        pcl_fail(pos, "expected %s, but the input has ended", wanted);
    char word[4 * LONGEST_QUOTE];
    /* The last read may have ended within a character. */
    for (size_t ahead = 0; ahead < sizeof word && input.next + ahead < input.end; ahead++)
        if (peek(ahead) <= ' ' || (peek(ahead) >= 0x80 && peek(ahead + 1) == END_OF_INPUT))
            break;

    const char *next = input.bytes + input.next, *end = input.bytes + input.end;
    if (is_utf16(next, end))
        pcl_fail(pos, "expected %s, but the input is saved as UTF-16; save it as UTF-8", wanted);
    char *quoted = word;
    for (int count = 0; count < LONGEST_QUOTE && next < end; count++) {
        if (count > 0 && (unsigned char)*next <= ' ')
            break;
        if (is_not_utf8(next, end))
            pcl_fail(pos, "expected %s, but the input holds a word that is not UTF-8", wanted);
        int size = character_size(next, end);
        quoted =
            is_control_character(next, end) ? mempcpy(quoted, "?", 1) : mempcpy(quoted, next, size);
        next += size;
    }
    pcl_fail(pos, "expected %s, but the input holds \"%.*s\"", wanted, (int)(quoted - word), word);
}

/* Appends the digits from `ahead` on to `number`, and returns where they end. A number beyond 2^63
 * stays beyond it. */
static inline size_t scan_digits(size_t ahead, uint64_t *number)
{
    for (int byte; is_digit(byte = peek(ahead)); ahead++)
        *number = *number > INT64_MAX / 10 ? UINT64_MAX : *number * 10 + (byte - '0');
    return ahead;
}

/* The same from zero, with the first eight digits at once. */
static inline size_t scan_number(size_t ahead, uint64_t *number)
{
    *number = 0;
    if (input.next + ahead + 8 <= input.end)
        ahead += scan_word(input.bytes + input.next + ahead, number);
    return scan_digits(ahead, number);
}

int64_t pcl_read_integer(PclPos pos)
{
    int first = skip_white_space();
    uint64_t magnitude;
    size_t start = is_sign(first), end = scan_number(start, &magnitude);
    if (end == start)
        fail_expecting("an integer", pos);
    if (magnitude > (uint64_t)INT64_MAX + (first == '-'))
        fail_expecting("an integer that fits in 64 bits", pos);
    take_value(end);
    return (int64_t)(first == '-' ? -magnitude : magnitude);
}

static size_t end_of_digits(size_t ahead)
{
    uint64_t unused;
    return scan_number(ahead, &unused);
}

/* Returns where the exponent at `ahead` ends. An `e` without digits is none. */
static size_t scan_exponent(size_t ahead, int64_t *exponent)
{
    *exponent = 0;
    if (peek(ahead) != 'e' && peek(ahead) != 'E')
        return ahead;
    int sign = peek(ahead + 1);
    uint64_t magnitude;
    size_t start = ahead + 1 + is_sign(sign), end = scan_number(start, &magnitude);
    if (magnitude > HUGE_EXPONENT)
        magnitude = HUGE_EXPONENT;
    *exponent = sign == '-' ? -(int64_t)magnitude : (int64_t)magnitude;
    return end > start ? end : ahead;
}

double pcl_read_real(PclPos pos)
{
    int first = skip_white_space();
    size_t start = is_sign(first), end = end_of_digits(start);
    bool has_point = peek(end) == '.';
    if (has_point)
        end = end_of_digits(end + 1);
    if (end == start + has_point)
        fail_expecting("a real", pos);
    int64_t exponent;
    size_t length = scan_exponent(end, &exponent);
    double magnitude = pcl_parse_real(input.bytes + input.next + start, end - start, exponent);
    take_value(length);
    return first == '-' ? -magnitude : magnitude;
}

static bool word_is(size_t length, const char *word)
{
    return length == strlen(word) && strncasecmp(input.bytes + input.next, word, length) == 0;
}

int64_t pcl_read_boolean(PclPos pos)
{
    skip_white_space();
    size_t length = 0;
    while (length <= strlen("false") && (is_letter(peek(length)) || is_digit(peek(length))))
        length++;
    bool truth = word_is(length, "true") || word_is(length, "1");
    if (!truth && !word_is(length, "false") && !word_is(length, "0"))
        fail_expecting("a boolean", pos);
    take_value(length);
    return truth;
}

int64_t pcl_read_char(void)
{
    int byte = take_char();
    return byte == END_OF_INPUT ? '\0' : byte;
}

void pcl_read_string(int64_t size, char *chars, int64_t length, PclPos pos)
{
    if (size < 1)
        pcl_fail_size(size, pos);
    for (int64_t i = 0;; i++) {
        if (i >= length)
            pcl_fail_bounds(i, length, pos);
        int byte = i < size - 1 ? take_char() : END_OF_INPUT;
        if (byte == '\n' || byte == END_OF_INPUT) {
            chars[i] = '\0';
            return;
        }
        chars[i] = (char)byte;
    }
}
