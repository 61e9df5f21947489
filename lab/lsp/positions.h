/* Three ways to name a place in a text, and the way from each to the others.
 *
 * The compiler counts from 1, in characters. It skips a byte-order mark, and only LF ends its
 * lines. The protocol counts from 0, in units of UTF-16. To it the mark is a character like any
 * other, and a CR alone ends a line too. Edits need the third way, the offset in bytes. */
#ifndef LAB_LSP_POSITIONS_H
#define LAB_LSP_POSITIONS_H

#include "support/source.h"

#include <jansson.h>

typedef struct {
    size_t offset;
    size_t units; /* of UTF-16 before it: its index in a string of JavaScript */
    Pos pos;      /* the compiler's */
    Pos protocol; /* its `column` is what the protocol calls `character` */
} Point;

typedef struct {
    Source source;
    VEC(Point) milestones; /* so close together that a walk from one is short, on any line */
} Positions;

Positions positions_new(Source source, Arena *arena);

/* A place past the end of its line, or of the text, is that end. */
Point point_at(const Positions *positions, Pos pos);

/* The editor's number of the place's line, and the end of such a line. */
int editor_line(const Positions *positions, Pos pos);
Point end_of_editor_line(const Positions *positions, int line);

/* The point of a Position of the protocol. Returns false if the JSON is none. */
bool point_from_json(const Positions *positions, const json_t *position, Point *point);

/* A Position and a Range of the protocol. */
json_t *position_json(const Positions *positions, Pos pos);
json_t *range_json(const Positions *positions, Span span);

/* Appends the same Range as text. */
void write_range(Text *out, const Positions *positions, Span span);

#endif
