/* Kernels: loops whose bodies are drawn freely from the grammar in rules_kernels.c, each with a
 * driver that runs it for many rounds.
 *
 *     set up the arrays
 *     for each round:
 *         choose the trip count and the parameters, and which arrays are one and the same
 *         put an edge value into one position
 *         run the kernel
 *         print what it may have changed
 *
 * The body is written first. Each array, scalar and parameter is made when a hole first needs it,
 * and adds its own lines to the driver.
 *
 * A kernel ends because only a loop's own text sets its counter. Its indexes are in bounds because
 * an array is as long as the counters in its index can reach. */
#ifndef LAB_FUZZ_GENERATOR_KERNEL_H
#define LAB_FUZZ_GENERATOR_KERNEL_H

#include "lab/fuzz/generator/generator.h"

/* The counter of a loop, or a parameter that stands in for one. */
typedef struct {
    const char *name;
    const char *first, *end; /* it stays from `first` up to, but without, `end` */
    const char *stride;      /* the length of a flattened row that it moves along */
    int reach, extent;       /* moved by up to `reach` either way, it is an index below `extent` */
    int fence;               /* unless 0, a smaller extent that an enclosing test ensures */
} Counter;

typedef struct KernelArray {
    Variable home;            /* as the driver knows it */
    Variable view;            /* as the kernel does */
    struct KernelArray *twin; /* the array that the view shows instead in some rounds, or NULL */
    bool is_mortal;           /* the view is dead or nil in some rounds */
    bool is_written;
} KernelArray;

typedef struct {
    const char *place;
    Kind kind;
    bool is_mortal, is_written;
} KernelScalar;

typedef enum {
    NEST_NONE,
    NEST_LONG_INSIDE,  /* short loops around the long one */
    NEST_LONG_OUTSIDE, /* a short loop inside it */
    NEST_SQUARE,       /* all loops share one range, or a triangle of it */
} Nest;

/* When the mortal objects die, in the rounds in which they do. */
typedef enum {
    DEATH_BEFORE_CALL,
    DEATH_ON_ENTRY,
    DEATH_IN_LOOP,
} Death;

struct Kernel {
    Scope *driver;
    Scope *body; /* the same as the driver's, unless the kernel is a procedure */
    const char *round, *dice;

    /* What this kernel is like. Each is narrow, so that some are plain enough for every pass. */
    unsigned palette; /* the kinds of its arrays, as in a Rule */
    int oddity;       /* the percentage of unusual indexes, loops and scalars */
    bool is_lean;     /* it has more statements, and each is plainer */
    int carrying;     /* the percentage of tests that look at a carried scalar */
    Nest nest;
    int depth;
    Death death;

    Counter long_range, short_range; /* nameless */
    VEC(Counter) counters;           /* the innermost last */
    StringVec exits;                 /* labels after enclosing statements */
    int value_depth, work_depth;
    bool may_touch_mortals;

    VEC(KernelArray *) arrays;
    VEC(KernelScalar *) scalars;
    StringVec stored[KIND_COUNT]; /* elements that the innermost loop sets, to be read back */
    StringVec steadies[KIND_COUNT];
    StringVec marks[KIND_COUNT]; /* its literals, which make good edge values */
    const char *shift, *row, *alive;

    Text formals, arguments;
    Text setup, before_call, after_call; /* of the driver */
    Text disposals;                      /* for a branch of the loop */
    Text entry, exit;                    /* of the kernel */
};

static inline bool is_odd(Generator *g)
{
    return chance(g, g->kernel->oddity);
}

/* ---- What a kernel works on: kernel_data.c ---- */

/* Expands a template, formatted as by printf, where the driver stands. $r is the round. */
const char *in_driver(Generator *g, Kind kind, const char *format, ...) PRINTF_LIKE(3, 4);

/* A name in the kernel for a value that the driver computes in each round. */
const char *add_parameter(Generator *g, const char *stem, Kind kind, const char *value);

KernelArray *choose_kernel_array(Generator *g, Shape shape, bool is_written);

/* A parameter that is 0 while the mortal objects are dead, and else positive. */
const char *life_sign(Generator *g);

/* ---- The driver: kernel.c ---- */

Kind choose_array_kind(Generator *g);

#endif
