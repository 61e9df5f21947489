/* The difference between two sequences, by Myers's algorithm. */
#ifndef DRIVER_DIFFERENCE_H
#define DRIVER_DIFFERENCE_H

#include "support/map.h"
#include "support/text.h"
#include "support/vec.h"

/* An index in each sequence. -1 in `after` means removed, and in `before` added. */
typedef struct {
    int before, after;
} Pairing;

typedef VEC(Pairing) Alignment;

static inline bool is_common(Pairing pairing)
{
    return pairing.before >= 0 && pairing.after >= 0;
}

/* Every item of both, in order, with as many in common as can be. If thousands of items differ,
 * only a common beginning and end are found. */
Alignment align_sequences(Arena *arena, IntVec before, IntVec after);

/* Numbers texts from 0, so that they can be items. Set the arena and zero the rest. */
typedef struct {
    Arena *arena;
    NameTable names;
    int count;
} Numbering;

int number_of(Numbering *numbering, const char *text, size_t length);

/* Both texts as one, each line after `  `, `- ` or `+ `. */
void print_marked_lines(Text *out, const char *before, const char *after);

#endif
