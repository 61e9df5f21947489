/* Generated programs of any size, for timing the compiler. One shape is like ordinary code; each of
 * the others is the downfall of some quadratic algorithm. */
#ifndef LAB_BENCH_COMPILE_SHAPES_H
#define LAB_BENCH_COMPILE_SHAPES_H

#include "lab/bench/compile/writer.h"

typedef struct {
    const char *name;
    /* Writes the function `work0`, and all that it needs. */
    void (*write)(Writer *writer, int size);
    int size; /* a usual one; ten times as much is large */
    bool is_awkward;
    const char *unit;
} Shape;

/* Ends with a null name. */
extern const Shape shapes[];

/* The whole program, which reads a number and prints some. */
void shape_write(const Shape *shape, int size, Writer *writer);

#endif
