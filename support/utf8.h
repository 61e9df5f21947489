/* Characters of UTF-8. This is all in the header, since the run-time library shares it and links
 * nothing of the compiler's. */
#ifndef SUPPORT_UTF8_H
#define SUPPORT_UTF8_H

#include <stdbool.h>

/* The size of the character at `bytes`. A byte that is not UTF-8 is a character of its own. */
static inline int character_size(const char *bytes, const char *end)
{
    unsigned char lead = bytes[0];
    int size = lead < 0xC2 ? 1 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : lead < 0xF5 ? 4 : 1;
    if (size == 1 || size > end - bytes)
        return 1;
    for (int i = 1; i < size; i++)
        if ((bytes[i] & 0xC0) != 0x80)
            return 1;
    /* These would be overlong forms, surrogates or beyond Unicode. */
    unsigned char second = bytes[1];
    bool is_invalid = (lead == 0xE0 && second < 0xA0) || (lead == 0xED && second >= 0xA0) ||
                      (lead == 0xF0 && second < 0x90) || (lead == 0xF4 && second >= 0x90);
    return is_invalid ? 1 : size;
}

/* Whether the byte at `bytes` begins no character, as is usual in a text of another encoding. */
static inline bool is_not_utf8(const char *bytes, const char *end)
{
    return (unsigned char)bytes[0] >= 0x80 && character_size(bytes, end) == 1;
}

/* Whether a terminal would act on the character at `bytes`, and not show it. */
static inline bool is_control_character(const char *bytes, const char *end)
{
    unsigned char lead = bytes[0];
    return lead < ' ' || lead == 0x7F ||
           (lead == 0xC2 && character_size(bytes, end) == 2 && (unsigned char)bytes[1] < 0xA0);
}

#endif
