/* Lines and characters of a source file. */
#include "support/source.h"

#include <string.h>

size_t source_mark_size(const Source *source)
{
    return source->length >= 3 && memcmp(source->bytes, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
}

Text without_mark(const Text *text)
{
    const char *bytes = text_string(text);
    size_t mark = source_mark_size(&(Source){.bytes = bytes, .length = text->length});
    return (Text){.bytes = (char *)bytes + mark, .length = text->length - mark};
}

SourceLines source_lines(const Source *source, Arena *arena)
{
    SourceLines lines = {0};
    size_t start = source_mark_size(source);
    while (start < source->length) {
        const char *bytes = source->bytes + start;
        const char *line_feed = memchr(bytes, '\n', source->length - start);
        size_t length = line_feed ? (size_t)(line_feed - bytes) : source->length - start;
        start += length + 1;
        if (length > 0 && bytes[length - 1] == '\r')
            length--;
        VEC_PUSH(arena, &lines, ((SourceLine){bytes, length}));
    }
    return lines;
}

int character_size(const char *bytes, const char *end)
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

int character_count(const char *bytes, size_t length)
{
    int count = 0;
    for (const char *end = bytes + length; bytes < end; bytes += character_size(bytes, end))
        count++;
    return count;
}
