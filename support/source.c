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

int character_count(const char *bytes, size_t length)
{
    int count = 0;
    for (const char *end = bytes + length; bytes < end; bytes += character_size(bytes, end))
        count++;
    return count;
}
