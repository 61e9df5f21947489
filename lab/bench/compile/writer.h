/* Writes one program twice, as PCL and as C, from one sequence of calls.
 *
 * Expressions are written once, as text that both languages read: integers, + - *, <, > and calls.
 * An operator that differs is given as "{mod|%}". */
#ifndef LAB_BENCH_COMPILE_WRITER_H
#define LAB_BENCH_COMPILE_WRITER_H

#include "support/text.h"

/* A zeroed one is ready for use. */
typedef struct {
    Text pcl, c;
    int depth;
    uint64_t random_state;
} Writer;

/* A line of both programs, in which each "{PCL|C}" stands for one or the other. A line that comes
 * out empty is left out. */
void write_line(Writer *writer, const char *format, ...) PRINTF_LIKE(2, 3);

/* The same, followed by the start of a block, which lasts until close_block. */
void open_block(Writer *writer, const char *format, ...) PRINTF_LIKE(2, 3);
void close_block(Writer *writer);

/* Ends the block of an `if`, and starts that of its `else`. */
void open_else(Writer *writer);

/* Ends the block of an `if`, whose `else` is the next statement. */
void close_before_else(Writer *writer);

/* Ends the main block. */
void close_program(Writer *writer);

/* From 0 to limit - 1; the same sequence in every run. */
int random_below(Writer *writer, int limit);

#endif
