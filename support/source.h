/* A source file in memory, and the way from a position back to its text. */
#ifndef SUPPORT_SOURCE_H
#define SUPPORT_SOURCE_H

#include "support/text.h"
#include "support/utf8.h"
#include "support/vec.h"

typedef struct {
    const char *name;
    const char *bytes; /* not owned; may hold NULs */
    size_t length;
} Source;

/* A stretch of the source. `end` is the position just after it. */
typedef struct {
    Pos begin, end;
} Span;

typedef struct {
    const char *bytes;
    size_t length;
} SourceLine;

typedef VEC(SourceLine) SourceLines;

/* The lines without their line ends and without a byte-order mark. Line 1 is at index 0. */
SourceLines source_lines(const Source *source, Arena *arena);

/* The size of the UTF-8 byte-order mark that the source starts with, or 0. */
size_t source_mark_size(const Source *source);

/* The text without such a mark, which an editor may have put there. The result is a view. */
Text without_mark(const Text *text);

int character_count(const char *bytes, size_t length);

static inline Span span_at(Pos pos, int width)
{
    return (Span){pos, {pos.line, pos.column + width}};
}

static inline bool pos_is_before(Pos a, Pos b)
{
    return a.line != b.line ? a.line < b.line : a.column < b.column;
}

#endif
