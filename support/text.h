/* A growing string of bytes, into which every printer writes.
 *
 * A zeroed Text is empty. It may hold NULs, and its owner frees it. */
#ifndef SUPPORT_TEXT_H
#define SUPPORT_TEXT_H

#include "support/base.h"

#include <string.h>

typedef struct {
    char *bytes; /* followed by a NUL; NULL until something is added */
    size_t length, capacity;
} Text;

/* Makes room for `extra` more bytes and the NUL. */
void text_reserve(Text *text, size_t extra);
void text_free(Text *text);

static inline void text_add_bytes(Text *text, const char *bytes, size_t length)
{
    if (!text->bytes || text->length + length >= text->capacity)
        text_reserve(text, length);
    memcpy(text->bytes + text->length, bytes, length);
    text->length += length;
    text->bytes[text->length] = '\0';
}

static inline void text_add(Text *text, const char *string)
{
    text_add_bytes(text, string, strlen(string));
}

static inline void text_add_char(Text *text, char byte)
{
    text_add_bytes(text, &byte, 1);
}

/* In decimal. Several times as fast as text_printf, for the printers of large outputs. */
void text_add_integer(Text *text, int64_t number);
void text_printf(Text *text, const char *format, ...) PRINTF_LIKE(2, 3);

/* The contents as a C string, also when there are none. */
static inline const char *text_string(const Text *text)
{
    return text->bytes ? text->bytes : "";
}

bool text_equal(const Text *a, const Text *b);

/* Whether two strings differ at most in the case of Latin letters. */
bool equal_ignoring_case(const char *a, const char *b);

#endif
