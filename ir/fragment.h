/* A fragment: some quadruples out of a program, as an exercise gives them.
 *
 * It is held as a main function, so that passes and analyses take it as they take any other:
 *
 * - Each named variable is a parameter, and so unknown at the start. An array, or a variable whose
 *   address is taken, is a `var` parameter that shares its memory with no other.
 * - Each way out is a call that takes all those variables, and so keeps them alive.
 * - Every routine that it calls is unknown, and may read and write any memory. */
#ifndef IR_FRAGMENT_H
#define IR_FRAGMENT_H

#include "ir/ir.h"

typedef struct {
    const char *label, *text; /* `7` and `+, i, 1, $5`. NULL on a line without a quadruple */
} WrittenLine;

/* Where control goes on, outside the fragment. */
typedef struct {
    Function *routine; /* that is called on the way there */
    int64_t label;
} FragmentExit;

typedef struct Fragment {
    WrittenLine *lines; /* by line of the file, from 1 */
    int line_count;
    int64_t first_label;
    int64_t temporaries;     /* the highest number of one */
    VEC(FragmentExit) exits; /* the first is reached by running off the end */
} Fragment;

/* An element has 8 bytes. A fragment does not say how long a row is, so it is taken to have this
 * many elements. */
enum {
    FRAGMENT_ROW = 10000
};

/* The index among the exits of the one that the quadruple calls, or -1. */
int fragment_exit_of(const Quad *quad);

/* Adds a last block, which takes the exit of that index with the variables as they stand. */
Block *fragment_add_exit(Function *function, int index, Arena *scratch);

/* A routine that is known only by its name. The caller gives it its parameters. */
Function *unknown_routine_new(Program *program, const char *name, Type result_type);

#endif
