/* Quadruples in the course's notation, as a student is taught to write them.
 *
 *     field, link, x, $1
 *     :=, [$1], -, $2
 *     array, a, i, $3           =>      array, a, i, $1
 *     :=, [$3], -, $4                   /, x, [$1], $2
 *     div, $2, $4, $5
 *
 * It is a way of showing the one IR. view.c decides what is left out and spells operands, rows.c
 * spells quadruples, and layout.c numbers them. docs/quadruples.md has the rules. */
#ifndef IR_COURSE_COURSE_H
#define IR_COURSE_COURSE_H

#include "ir/print.h"

typedef struct {
    const char *label, *text; /* `7` and `<=, i, j, 9` */
    int source_line;
} CourseLine;

typedef VEC(CourseLine) CourseLines;

/* The numbered lines of a program that is not in SSA form. The program is made to match them, and
 * is then good only for analyses:
 *
 * - its blocks are the basic blocks of those lines, after an entry block that holds only `unit`.
 *   A fragment has an empty block at each end;
 * - a quadruple's position is the line that shows it, counted from 1, and a terminator's is the
 *   last line of its block;
 * - a variable has the name that is shown, or none if it does not show. */
CourseLines course_lay_out(Program *program, Arena *arena);

/* Prints those lines, and changes the program likewise. */
void print_course(Text *out, Program *program);

/* The lines of a dump: blocks, SSA versions and temporaries go by their ids. */
DumpLines course_dump_lines(const Function *function, Arena *arena);

/* A length or a link, which the course does not pass. */
bool is_implicit_param(const Param *param);

/* `/` for `div`, and so on. */
void print_course_operator(Text *out, const Quad *quad);

#endif
