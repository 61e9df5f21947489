/* Growth and formatting of texts. */
#include "support/text.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void text_reserve(Text *text, size_t extra)
{
    if (text->bytes && text->length + extra < text->capacity)
        return;
    text->capacity = MAX(2 * text->capacity, text->length + extra + 256);
    text->bytes = require_memory(realloc(text->bytes, text->capacity));
    text->bytes[text->length] = '\0';
}

void text_free(Text *text)
{
    free(text->bytes);
    *text = (Text){0};
}

void text_add_integer(Text *text, int64_t number)
{
    char digits[20];
    char *end = digits + sizeof digits, *first = end;
    uint64_t magnitude = number < 0 ? -(uint64_t)number : (uint64_t)number;
    do {
        *--first = (char)('0' + magnitude % 10);
        magnitude /= 10;
    } while (magnitude > 0);
    if (number < 0)
        *--first = '-';
    text_add_bytes(text, first, (size_t)(end - first));
}

void text_printf(Text *text, const char *format, ...)
{
    for (size_t length = 0;;) {
        text_reserve(text, length);
        size_t room = text->capacity - text->length;
        va_list args;
        va_start(args, format);
        length = (size_t)vsnprintf(text->bytes + text->length, room, format, args);
        va_end(args);
        if (length < room) {
            text->length += length;
            return;
        }
    }
}

bool text_equal(const Text *a, const Text *b)
{
    return a->length == b->length && memcmp(text_string(a), text_string(b), a->length) == 0;
}

bool equal_ignoring_case(const char *a, const char *b)
{
    for (; tolower((unsigned char)*a) == tolower((unsigned char)*b); a++, b++)
        if (!*a)
            return true;
    return false;
}
